// Reports jest's results.
"use strict";
const { record, finish } = require("./record.cjs");

module.exports = class {
  onTestResult(_, { testFilePath, testExecError, testResults }) {
    if (testExecError) record(testFilePath, [], "unloaded");
    for (const { ancestorTitles, title, status, failing } of testResults) {
      const titles = [...ancestorTitles, title];
      if (status === "passed") record(testFilePath, titles, failing ? "xfailed" : "passed");
      if (status === "failed") record(testFilePath, titles, failing ? "passed" : "failed");
    }
  }

  onRunComplete() {
    finish();
  }

  getLastError() {}
};
