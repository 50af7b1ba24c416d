// Reports mocha's results.
"use strict";
const { record, recordThrow, finish } = require("./record.cjs");

// Calls `thrown` for an error that leaves the test's function, before mocha hears of it.
function watch(test, thrown) {
  test.fn = new Proxy(test.fn, {
    apply(fn, ...call) {
      test.fn = fn; // The test, and a retry of it, see its own function.
      try {
        const result = Reflect.apply(fn, ...call);
        if (result instanceof Promise) result.catch(thrown);
        return result;
      } catch (error) {
        thrown();
        throw error;
      }
    },
  });
}

module.exports = function (runner) {
  const titles = (test) => (test.titlePath ? test.titlePath() : [test.fullTitle()]);
  const fileOf = (test) => test && (test.file || fileOf(test.parent));
  const otherErrors = [];
  const meantToRun = new Set();
  const isChosen = (test) => runner.grepTotal({ eachTest: (count) => count(test) });
  runner.on("start", () => {
    runner.suite.eachTest((test) => !test.isPending() && isChosen(test) && meantToRun.add(test));
  });
  // Any other result that a test has counts in place of this one.
  runner.on("end", () => meantToRun.forEach((test) => record(fileOf(test), titles(test), "skipped")));
  const threw = new Set();
  runner.on("test", (test) => test.fn && watch(test, () => threw.add(test)));
  runner.on("pass", (test) => {
    record(fileOf(test), titles(test), "passed");
    if (threw.has(test)) recordThrow(fileOf(test), titles(test));
  });
  runner.on("fail", (test, error) => {
    // A hook that fails keeps the tests after it from running.
    const status = test.type === "hook" ? "unloaded" : "failed";
    record(fileOf(test), titles(test), status, error?.stack ?? error);
    if (!fileOf(test)) otherErrors.push("A hook outside every suite failed.");
  });
  runner.on("end", () => process.stdout.write(finish(otherErrors)));
};
