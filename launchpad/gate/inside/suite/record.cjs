// What our reporters for Node's test frameworks share.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

const { LAUNCHPAD_RECORDS, LAUNCHPAD_STEP: step, LAUNCHPAD_EXPLAINED } = process.env;
const { writeFileSync } = fs; // A test may replace it.
const { stringify } = JSON;
const PLANTED = /\bt[0-9a-f]{16}$/;
let failed = false;
let passes = 0;
const failures = [];

function write(record) {
  writeFileSync(LAUNCHPAD_RECORDS, `${stringify({ step, ...record })}\n`);
}

function named(absolute, titles) {
  const file = absolute ? path.relative("/work", absolute.replace(/^file:\/\//, "")) : "";
  const name = [file, titles.filter(Boolean).join(" > ")].filter(Boolean).join(": ");
  return { file, name: name.slice(0, 1000) };
}

// Reports a test that was seen to throw. That counts even if its framework is made to overlook it.
exports.recordThrow = (absolute, titles, status = "failed") => {
  const test = named(absolute, titles);
  if (!PLANTED.test(test.name)) write({ ...test, status });
};

// The status is passed, failed or xfailed; skipped for a test that was skipped as it ran, which
// could be the entry's doing; or unloaded for a file whose tests did not all run.
exports.record = (absolute, titles, status, why = "") => {
  const { file, name } = named(absolute, titles);
  write({ file, name, status });
  if (status === "skipped") return;
  failed ||= status !== "passed";
  if (status === "passed") passes += 1;
  // A planted test must fail, so that is left out of the log.
  else if (!PLANTED.test(name)) failures.push(`FAIL ${name}\n${why}\n\n`);
};

// Returns the text for the log.
exports.finish = (otherErrors = []) => {
  if (failed && !otherErrors.length) writeFileSync(LAUNCHPAD_EXPLAINED, "");
  write({ status: "finished" });
  failures.push(...otherErrors.map((error) => `FAIL\n${error}\n\n`));
  return `${failures.join("")}${passes} passed, ${failures.length} failed\n`;
};
