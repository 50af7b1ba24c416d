// Reports vitest's results. Version 3 has both hooks; earlier and later ones have one each.
import { createRequire } from "node:module";

const { record, finish } = createRequire("/tools/suite/")("./record.cjs");

function explain({ stack, message, stacks = [], diff }) {
  // A type error has its place in `stacks` alone.
  const places = stacks.map(({ file, line, column }) => `    at ${file}:${line}:${column}`);
  return [...(stack ? [stack] : [message, ...places]), diff].filter(Boolean).join("\n");
}

function recordTest(file, titles, { state = "", errors = [] } = {}, { fails, mode }) {
  const why = errors.map(explain).join("\n");
  if (state.startsWith("pass")) record(file, titles, fails ? "xfailed" : "passed");
  if (state.startsWith("fail")) record(file, titles, fails ? "passed" : "failed", why);
  if (state.startsWith("skip") && mode === "run") record(file, titles, "skipped");
}

function recordSuite(file, errors = []) {
  if (errors.length) record(file, [], "unloaded", errors.map(explain).join("\n"));
}

function visitTask(file, task, titles) {
  if (!task.tasks) return recordTest(file, titles, task.result, task);
  recordSuite(file, task.result?.errors);
  for (const inner of task.tasks) visitTask(file, inner, [...titles, inner.name]);
}

export default class {
  onTestRunEnd(modules, errors) {
    for (const module of modules) {
      for (const suite of [module, ...module.children.allSuites()]) {
        recordSuite(module.moduleId, suite.errors());
      }
      for (const test of module.children.allTests()) {
        recordTest(module.moduleId, [test.fullName], test.result(), test.options);
      }
    }
    this.#finish(errors);
  }

  onFinished(files = [], errors = []) {
    if (this.finished) return;
    for (const file of files) visitTask(file.filepath, file, []);
    this.#finish(errors);
  }

  #finish(errors) {
    if (!this.finished) process.stdout.write(finish(errors.map(explain)));
    this.finished = true;
  }
}
