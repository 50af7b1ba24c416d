// Runs one file with jest's own runner, and sees each error before the entry's hooks can drop it.
"use strict";
const { recordThrow } = require("./record.cjs");

const titles = (test) => (test.parent ? [...titles(test.parent), test.name] : []);

module.exports = async (globalConfig, config, environment, runtime, path, ...rest) => {
  const threw = new Map();
  const projectsHandler = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    const { name, test } = event;
    if (name === "test_start") threw.delete(test); // It may be tried again.
    if (/^(test_fn|hook)_failure$/.test(name) && test && !test.failing) threw.set(test, titles(test));
    return projectsHandler?.(event, state);
  };
  const run = require(config.projectsTestRunner);
  const result = await (run.default ?? run)(globalConfig, config, environment, runtime, path, ...rest);
  threw.forEach((each) => recordThrow(path, each));
  return result;
};
