// Reports mocha's results.
"use strict";
const { record, finish } = require("./record.cjs");

module.exports = function (runner) {
  const titles = (test) => (test.titlePath ? test.titlePath() : [test.fullTitle()]);
  const fileOf = (test) => test && (test.file || fileOf(test.parent));
  const meantToRun = new Set();
  runner.suite.eachTest((test) => test.isPending() || meantToRun.add(test));
  runner.on("pending", (test) => meantToRun.has(test) && record(fileOf(test), titles(test), "skipped"));
  runner.on("pass", (test) => record(fileOf(test), titles(test), "passed"));
  runner.on("fail", (test, error) => {
    // A hook that fails keeps the tests after it from running.
    const status = test.type === "hook" ? "unloaded" : "failed";
    record(fileOf(test), titles(test), status, error?.stack ?? error);
  });
  runner.on("end", () => process.stdout.write(finish()));
};
