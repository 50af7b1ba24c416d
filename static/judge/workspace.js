// Joins the places, the panes and the rubric to the draft.

import { address, ballot, labels, leaveFor, save, watchDraft } from "./draft.js";
import { showLines, watchLines } from "./lines.js";
import { showEntry } from "./panes.js";
import { showPlaces, watchPlaces } from "./places.js";
import { focusRubric, readRubric, showRubric, watchRubric } from "./rubric.js";

const byId = (id) => document.getElementById(id);
let chosen;

function showDraft() {
  showPlaces(ballot, chosen);
  showRubric(ballot, chosen);
  showLines(ballot);
  byId("automated").checked = ballot.data.automated;
}

function choose(label) {
  chosen = label;
  history.replaceState(null, "", `#${label}`);
  byId("entry-title").textContent = `Entry ${label}`;
  if (byId("compare")) byId("compare").search = `?left=${label}`;
  showEntry(address, label);
  showDraft();
}

function goTo(label) {
  choose(label);
  focusRubric();
  byId("workspace").scrollIntoView();
}

function changed() {
  save();
  showPlaces(ballot, chosen);
  showLines(ballot);
}

watchRubric({
  onEdit() {
    readRubric(ballot, chosen);
    changed();
  },
  onNext() {
    const at = labels.indexOf(chosen);
    const later = labels.slice(at + 1).find((label) => ballot.passed(label));
    const next = later ?? labels.slice(0, at).find((label) => !ballot.isDone(label));
    if (next) goTo(next);
    else leaveFor(byId("review").href);
  },
});
watchPlaces({
  onChoose: goTo,
  onMove(label, by) {
    ballot.move(label, by);
    changed();
    byId("announcer").textContent = `${label} is in place ${ballot.ranked.indexOf(ballot.entry(label)) + 1}`;
  },
});
byId("by-points").addEventListener("click", () => {
  ballot.data.own_order = false;
  changed();
  byId("places").querySelector("button")?.focus();
});
byId("automated").addEventListener("change", ({ target }) => {
  ballot.data.automated = target.checked;
  changed();
});
document.querySelector(".to-rubric").addEventListener("click", (event) => {
  event.preventDefault();
  focusRubric();
});
watchLines((label) => label === chosen || choose(label));
watchDraft(showDraft);
new MutationObserver(() => showLines(ballot)).observe(byId("pane"), { childList: true });

const linked = labels.find((label) => `#${label}` === location.hash);
choose(linked ?? labels.find((label) => !ballot.isDone(label)) ?? labels[0]);
