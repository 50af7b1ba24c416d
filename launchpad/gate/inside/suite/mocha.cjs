// Reports mocha's results, and prints its failures.
"use strict";
const { record, finish } = require("./record.cjs");

module.exports = function (runner) {
  const failures = [];
  let passes = 0;
  const titles = (test) => (test.titlePath ? test.titlePath() : [test.fullTitle()]);
  const fileOf = (test) => test && (test.file || fileOf(test.parent));
  runner.on("pass", (test) => {
    passes += 1;
    record(fileOf(test), titles(test), "passed");
  });
  runner.on("fail", (test, error) => {
    failures.push(`FAIL ${titles(test).join(" > ")}\n${error?.stack ?? error}\n`);
    // A hook that fails keeps the tests after it from running.
    record(fileOf(test), titles(test), test.type === "hook" ? "unloaded" : "failed");
  });
  runner.on("end", () => {
    process.stdout.write(`${failures.join("\n")}\n${passes} passed\n`);
    finish();
  });
};
