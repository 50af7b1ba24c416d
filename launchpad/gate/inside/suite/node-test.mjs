// Reports the results of `node --test`, and prints its failures.
import { resolve } from "node:path";
import { inspect } from "node:util";
import recording from "./record.cjs";

const { record, finish } = recording;

export default async function* (events) {
  const titles = [];
  let passes = 0;
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type === "test:stderr" || type === "test:stdout") yield data.message;
    if ((type !== "test:pass" && type !== "test:fail") || data.skip) continue;
    const { error, type: kind } = data.details;
    // A file that has no tests, or that does not load, is itself reported as a test.
    const isFile = data.nesting === 0 && resolve(data.name) === data.file;
    const path = isFile ? [] : [...titles.slice(0, data.nesting), data.name];
    const byItsTests = error?.failureType === "subtestsFailed";
    if (!error) passes += 1;
    else if (!byItsTests) yield `FAIL ${path.join(" > ") || data.name}\n${inspect(error.cause)}\n\n`;
    if (isFile || kind === "suite") {
      if (error && !byItsTests) record(data.file, [], "unloaded");
      else if (isFile && !error) record(data.file, [], "passed");
    } else {
      record(data.file, path, !error ? "passed" : data.todo ? "xfailed" : "failed");
    }
  }
  finish();
  yield `${passes} passed\n`;
}
