// Loaded into every Node process of a check: each child that it starts runs as the entry.
"use strict";
const childProcess = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");

const AS_ENTRY = "/launchpad/bin/as-entry";

function isTheCheck() {
  try {
    fs.accessSync("/out", fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

// A check may ask for LAUNCHPAD_ENTRY_USER itself, but the wrapper must start as the check.
const OWN_USER = { uid: undefined, gid: undefined };

function confined(runSync) {
  return (file, args, options) => {
    if (!Array.isArray(args)) [args, options] = [[], args ?? options];
    const shell = options?.shell === true ? "/bin/sh" : options?.shell;
    const command = shell ? [shell, "-c", [file, ...args].join(" ")] : [file, ...args];
    return runSync(AS_ENTRY, command, { ...options, ...OWN_USER, shell: false });
  };
}

// os.cpus() lists the whole machine's, and test runners start a worker for each.
const { cpus } = os;
os.cpus = () => cpus().slice(0, fs.readFileSync("/launchpad/cpus", "utf8").split(",").length);

if (isTheCheck()) {
  // spawn, exec, execFile and fork all end here.
  const { prototype } = childProcess.ChildProcess;
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const args = [AS_ENTRY, options.file, ...options.args.slice(1)];
    return spawn.call(this, { ...options, ...OWN_USER, file: AS_ENTRY, args });
  };

  const execFileSync = confined(childProcess.execFileSync);
  childProcess.spawnSync = confined(childProcess.spawnSync);
  childProcess.execFileSync = execFileSync;
  childProcess.execSync = (command, options) =>
    execFileSync(command, [], { ...options, shell: options?.shell || true });
}
require("node:module").syncBuiltinESMExports();
