// `registry` points the lock at the operator's registry. `report` prints what was installed.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

const { LOCK, REGISTRY } = process.env;
const ANY_REGISTRY = "http://registry.invalid/";
const lock = fs.existsSync(LOCK) ? fs.readFileSync(LOCK, "utf8") : "";
const scripted = [];
const commands = {};

function manifestIn(folder) {
  try {
    return JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8")) ?? {};
  } catch {
    return {};
  }
}

function noteCommands(folder, owner) {
  const { name, version, bin } = manifestIn(folder);
  const published = fs.existsSync(folder) && fs.realpathSync(folder).includes("/node_modules/");
  const names = typeof bin === "string" ? [path.basename(String(name))] : Object.keys(bin ?? {});
  for (const command of names.map((each) => path.join(owner, path.basename(each)))) {
    const source = published ? `${name}@${version}` : `the folder of ${name}`;
    commands[command] = commands[command] ? `${commands[command]} and ${source}` : source;
  }
}

// Inner packages come first, since an outer one's script may need them.
function visit(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const inner = path.join(folder, entry.name);
    const [, owner, name] = inner.match(/^(?:(.*)\/)?node_modules\/((?:@[^/]+\/)?[^@./][^/]*)$/) ?? [];
    if (entry.isDirectory()) visit(inner);
    if (!name) continue;
    if (!owner?.includes("node_modules")) noteCommands(inner, owner ?? "");
    const { preinstall, install, postinstall } = manifestIn(inner).scripts ?? {};
    const builds = preinstall || install || postinstall || fs.existsSync(`${inner}/binding.gyp`);
    if (builds && entry.isDirectory()) scripted.push(inner);
  }
}

if (process.argv[2] === "registry") {
  fs.writeFileSync(LOCK, lock.replaceAll(ANY_REGISTRY, REGISTRY));
} else {
  visit(".");
  console.log(JSON.stringify({ scripted, commands, lock: lock.replaceAll(REGISTRY, ANY_REGISTRY) }));
}
