// Defects at the lines of a diff. An entry's diffs are those inside `[data-entry=LABEL]`.

import { lineName } from "./ballot.js";
import { focusDefect, startDefectAt } from "./rubric.js";

const DIFFS = "[data-entry] [data-path] .diff";
const labelOf = (element) => element.closest("[data-entry]").dataset.entry;

function lineAt(row) {
  const removed = row.matches(".removed");
  const line = Number(row.querySelectorAll("i")[removed ? 0 : 1].dataset.line);
  return { path: row.closest("[data-path]").dataset.path, line, removed };
}

function rowAt(label, { path, line, removed }) {
  const diff = [...document.querySelectorAll(DIFFS)].find((each) => labelOf(each) === label && each.closest("[data-path]").dataset.path === path);
  return diff?.querySelector(`${removed ? ".removed > i:nth-of-type(1)" : "div > i:nth-of-type(2)"}[data-line="${line}"]`)?.parentElement;
}

const button = (properties) => Object.assign(document.createElement("button"), { type: "button", ...properties });

/** Gives each line a button. A file is one stop for Tab, and the arrow keys move within it. */
function addButtons(diff) {
  diff.querySelectorAll(":scope > div:not(.hunk)").forEach((row, index) => {
    const ariaLabel = `Add a defect to entry ${labelOf(row)} at ${lineName(lineAt(row))}`;
    row.append(button({ className: "add-here", ariaLabel, title: "Add a defect here", tabIndex: index ? -1 : 0 }));
  });
}

export function showLines(ballot) {
  const ranked = new Set(ballot.ranked.map((entry) => entry.label));
  for (const note of document.querySelectorAll("button.line-note")) note.remove();
  for (const diff of document.querySelectorAll(DIFFS)) {
    if (!diff.querySelector(".add-here")) addButtons(diff);
    diff.classList.toggle("takes-defects", ranked.has(labelOf(diff)));
  }
  for (const { label, defects } of ballot.ranked) {
    for (const [index, defect] of [...defects.entries()].reverse()) {
      const textContent = `Defect ${index + 1}: ${defect.observed || defect.steps || "not written yet"}`;
      if (defect.at) rowAt(label, defect.at)?.after(button({ className: "line-note", value: index, textContent }));
    }
  }
  for (const back of document.querySelectorAll("#defects .to-line")) back.hidden = !rowOfBox(back);
}

function rowOfBox(inside) {
  const { at } = inside.closest("fieldset").dataset;
  return at && rowAt(inside.form.dataset.label, JSON.parse(at));
}

function focusLine(row) {
  row.closest("details").open = true;
  row.parentElement.querySelector(".add-here[tabindex='0']").tabIndex = -1;
  Object.assign(row.querySelector(".add-here"), { tabIndex: 0 }).focus();
}

/** `showRubricOf(label)` is called first, whenever a line or its defect is chosen. */
export function watchLines(showRubricOf) {
  addEventListener("click", ({ target }) => {
    if (target.matches(".to-line")) return focusLine(rowOfBox(target));
    if (!target.matches(".add-here, button.line-note")) return;
    showRubricOf(labelOf(target));
    if (target.matches(".add-here")) startDefectAt(lineAt(target.parentElement));
    else focusDefect(Number(target.value));
  });
  addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20 }[event.key];
    if (!step || !event.target.matches(".add-here")) return;
    event.preventDefault();
    const all = [...event.target.closest(".diff").querySelectorAll(".add-here")];
    focusLine(all[Math.min(Math.max(all.indexOf(event.target) + step, 0), all.length - 1)].parentElement);
  });
}
