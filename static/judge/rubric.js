// The form for one entry: scores, what works, defects and the flag.

import { blankDefect, isWritten, lineName } from "./ballot.js";

const form = document.getElementById("rubric");
const fields = form.elements;
const criteria = [...form.querySelectorAll(".criterion")];
const defects = document.getElementById("defects");

export const weights = criteria.map((criterion) => Number(criterion.dataset.weight));

function addDefect(defect) {
  const box = document.getElementById("defect").content.firstElementChild.cloneNode(true);
  for (const part of box.querySelectorAll("textarea")) part.value = defect[part.name];
  if (defect.at) {
    box.dataset.at = JSON.stringify(defect.at);
    box.querySelector(".at code").textContent = lineName(defect.at);
    box.querySelector(".at").hidden = false;
  }
  defects.append(box);
  numberDefects();
  return box;
}

function defectIn(box) {
  const parts = Object.fromEntries([...box.querySelectorAll("textarea")].map((part) => [part.name, part.value]));
  return box.dataset.at ? { ...parts, at: JSON.parse(box.dataset.at) } : parts;
}

function numberDefects() {
  [...defects.children].forEach((box, index) => {
    box.querySelector("legend").textContent = `Defect ${index + 1}`;
    box.querySelector(".remove").ariaLabel = `Remove defect ${index + 1}`;
  });
}

function showParts(ballot, label) {
  const passed = ballot.passed(label);
  const leftOut = passed && Boolean(ballot.leftOut(label));
  const flagDropped = leftOut && ballot.entry(label).flagged;
  const applies = { passed, leftOut, flagDropped, ranked: passed && !leftOut, unrankable: !passed };
  for (const part of form.querySelectorAll("[data-if]")) part.hidden = !applies[part.dataset.if];
  if (passed) fields.total.value = ballot.total(ballot.entry(label));
}

export function showRubric(ballot, label) {
  form.dataset.label = label;
  document.getElementById("rubric-title").textContent = `Score entry ${label}`;
  document.getElementById("outcome").textContent = ballot.outcomes[label].replace("_", " ");
  const again = document.getElementById("again");
  if (again) again.querySelector("code").textContent = `${again.dataset.command} ${label}`;
  showParts(ballot, label);
  form.scrollTop = 0;
  if (!ballot.passed(label)) return;

  const entry = ballot.entry(label);
  criteria.forEach((criterion, index) => {
    for (const radio of criterion.elements) radio.checked = Number(radio.value) === entry.scores[index];
  });
  fields.works.value = entry.works;
  fields.nothing_to_fix.checked = entry.nothing_to_fix;
  fields.flagged.checked = entry.flagged;
  fields.left_out.checked = Boolean(ballot.leftOut(label));
  fields.reason.value = ballot.leftOut(label)?.reason ?? "";
  defects.replaceChildren();
  (entry.defects.length || entry.nothing_to_fix ? entry.defects : [blankDefect()]).forEach(addDefect);
}

export function readRubric(ballot, label) {
  Object.assign(ballot.entry(label), {
    scores: criteria.map((criterion) => Number(criterion.querySelector(":checked")?.value) || null),
    works: fields.works.value,
    defects: [...defects.children].map(defectIn),
    nothing_to_fix: fields.nothing_to_fix.checked,
    flagged: fields.flagged.checked,
  });
  ballot.setLeftOut(label, fields.left_out.checked ? fields.reason.value : null);
  showParts(ballot, label);
}

function focusCriterion(criterion) {
  (criterion.querySelector(":checked") ?? criterion.elements[0]).focus();
}

export function focusRubric() {
  if (criteria[0].closest("[hidden]")) form.focus();
  else focusCriterion(criteria[0]);
}

export function focusDefect(index) {
  defects.children[index].querySelector("textarea").focus();
}

/** Adds a defect at a line, in place of any that are still blank. */
export function startDefectAt(at) {
  dropBlankDefects();
  fields.nothing_to_fix.checked = false;
  addDefect({ ...blankDefect(), at }).querySelector("textarea").focus();
  form.dispatchEvent(new Event("input"));
}

function dropBlankDefects() {
  for (const box of [...defects.children]) if (!isWritten(defectIn(box))) box.remove();
}

export function watchRubric({ onEdit, onNext }) {
  form.addEventListener("input", onEdit);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onNext();
  });
  form.addEventListener("keydown", (event) => {
    const criterion = event.target.closest(".criterion");
    const modified = event.ctrlKey || event.metaKey;
    if (modified && event.key === "Enter") {
      event.preventDefault();
      onNext();
    } else if (criterion && /^\d$/.test(event.key) && !modified && !event.altKey) {
      event.preventDefault();
      criterion.elements[(Number(event.key) || 10) - 1].checked = true;
      onEdit();
      const next = criteria[criteria.indexOf(criterion) + 1];
      if (next) focusCriterion(next);
      else fields.works.focus();
    }
  });
  fields.nothing_to_fix.addEventListener("change", ({ target }) => {
    if (target.checked) dropBlankDefects();
    else if (!defects.children.length) addDefect(blankDefect());
    numberDefects();
    onEdit();
  });
  fields["add-defect"].addEventListener("click", () => {
    fields.nothing_to_fix.checked = false;
    addDefect(blankDefect()).elements[0].focus();
    onEdit();
  });
  defects.addEventListener("click", ({ target }) => {
    if (!target.matches(".remove")) return;
    target.closest("fieldset").remove();
    numberDefects();
    fields["add-defect"].focus();
    onEdit();
  });
}
