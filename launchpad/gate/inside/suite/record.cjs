// What our reporters for Node's test frameworks share.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

const { LAUNCHPAD_RECORDS, LAUNCHPAD_STEP: step, LAUNCHPAD_EXPLAINED } = process.env;
const { writeFileSync } = fs; // A test may replace it.
const { stringify } = JSON;
let failed = false;

function write(record) {
  writeFileSync(LAUNCHPAD_RECORDS, `${stringify({ step, ...record })}\n`);
}

// The status is passed, failed or xfailed, or unloaded for a file whose tests did not all run.
exports.record = (absolute, titles, status) => {
  const file = absolute ? path.relative("/work", absolute.replace(/^file:\/\//, "")) : "";
  const name = [file, titles.filter(Boolean).join(" > ")].filter(Boolean).join(": ");
  failed ||= status !== "passed";
  write({ file, name: name.slice(0, 1000), status });
};

exports.finish = ({ otherErrors = false } = {}) => {
  if (failed && !otherErrors) writeFileSync(LAUNCHPAD_EXPLAINED, "");
  write({ status: "finished" });
};
