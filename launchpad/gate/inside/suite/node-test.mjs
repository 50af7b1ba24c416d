// Reports the results of `node --test`.
import { resolve } from "node:path";
import { inspect } from "node:util";
import recording from "./record.cjs";

const { record, finish } = recording;

export default async function* (events) {
  const titles = [];
  const lateErrors = [];
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type === "test:stderr" || type === "test:stdout") yield data.message;
    if (type === "test:diagnostic" && /^\w+: .* asynchronous activity after/.test(data.message)) {
      lateErrors.push(data.message);
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { error, type: kind } = data.details;
    if (data.skip && !error) continue;
    const why = error && inspect(error.cause);
    // A file that has no tests, or that does not load, is itself reported as a test.
    const isFile = data.nesting === 0 && resolve(data.name) === data.file;
    if (isFile || kind === "suite") {
      if (error && error.failureType !== "subtestsFailed") record(data.file, [], "unloaded", why);
      else if (isFile && !error) record(data.file, [], "passed");
    } else {
      const path = [...titles.slice(0, data.nesting), data.name];
      record(data.file, path, !error ? "passed" : data.todo ? "xfailed" : "failed", why);
    }
  }
  yield finish(lateErrors);
}
