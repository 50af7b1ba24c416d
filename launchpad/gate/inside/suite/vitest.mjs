// Reports vitest's results. Version 3 has both hooks; earlier and later ones have one each.
import { createRequire } from "node:module";

const { record, finish } = createRequire("/tools/suite/")("./record.cjs");

function recordTest(file, titles, state, { fails }) {
  if (state.startsWith("pass")) record(file, titles, fails ? "xfailed" : "passed");
  if (state.startsWith("fail")) record(file, titles, fails ? "passed" : "failed");
}

function visitTask(file, task, titles) {
  if (!task.tasks) return recordTest(file, titles, task.result?.state ?? "", task);
  if (task.result?.errors?.length) record(file, [], "unloaded");
  for (const inner of task.tasks) visitTask(file, inner, [...titles, inner.name]);
}

export default class {
  onTestRunEnd(modules, errors) {
    for (const module of modules) {
      const suites = [module, ...module.children.allSuites()];
      if (suites.some((suite) => suite.errors().length)) record(module.moduleId, [], "unloaded");
      for (const test of module.children.allTests()) {
        recordTest(module.moduleId, [test.fullName], test.result().state, test.options);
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
    if (!this.finished) finish({ otherErrors: errors.length > 0 });
    this.finished = true;
  }
}
