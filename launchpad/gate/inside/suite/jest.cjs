// Reports jest's results.
"use strict";
const { record, finish } = require("./record.cjs");

module.exports = class {
  onTestFileStart({ context }) {
    const { config } = context;
    if (!config.testRunner.includes("jest-circus")) return;
    const testRunner = require.resolve("./jest-run.cjs");
    // jest would put our runner through the project's Babel, whose helpers it cannot import.
    const transformIgnorePatterns = [...config.transformIgnorePatterns, `^${__dirname}/`];
    context.config = { ...config, testRunner, transformIgnorePatterns, projectsTestRunner: config.testRunner };
  }

  onTestResult(_, { testFilePath, testExecError, failureMessage, testResults }) {
    if (testExecError) record(testFilePath, [], "unloaded", failureMessage);
    for (const { ancestorTitles, title, status, failing, failureMessages } of testResults) {
      const [titles, why] = [[...ancestorTitles, title], failureMessages.join("\n")];
      if (status === "passed") record(testFilePath, titles, failing ? "xfailed" : "passed");
      if (status === "failed") record(testFilePath, titles, failing ? "passed" : "failed", why);
    }
  }

  onRunComplete() {
    process.stdout.write(finish());
  }

  getLastError() {}
};
