// Scoring on the Compare page: one rubric, for whichever of the two entries is chosen.

import { ballot, leaveFor, save, watchDraft } from "./draft.js";
import { showLines, watchLines } from "./lines.js";
import { focusRubric, readRubric, showRubric, watchRubric } from "./rubric.js";

const buttons = [...document.querySelectorAll(".score")];
const shown = buttons.map((button) => button.value);
const kept = `scoring@${location.pathname}`; // Each view is a page, and the rubric must not switch.
const GO_ON = "#go-on"; // A page that the rubric led to gives it the keyboard again.
let chosen;

function showScores() {
  for (const cell of document.querySelectorAll("[data-points]")) {
    const label = cell.dataset.points;
    const total = ballot.passed(label) && ballot.total(ballot.entry(label));
    const standing = cell.closest("td") && ballot.passed(label) ? (ballot.isDone(label) ? ", done" : ", to do") : "";
    cell.textContent = ballot.leftOut(label) ? "left out" : total === false ? "" : `${total}${standing}`;
  }
  showLines(ballot);
}

function choose(label) {
  chosen = label;
  sessionStorage.setItem(kept, label);
  for (const button of buttons) button.ariaPressed = String(button.value === label);
  showRubric(ballot, label);
  showScores();
}

/** Goes on to the other entry, then to the next one that needs scores, and then to the review. */
function next() {
  const toDo = Object.keys(ballot.outcomes).filter((label) => label !== chosen && !ballot.isDone(label));
  const beside = toDo.find((label) => shown.includes(label));
  if (beside) {
    choose(beside);
    focusRubric();
  } else if (toDo.length) {
    const query = { left: chosen, right: toDo[0], show: new URLSearchParams(location.search).get("show") ?? "" };
    sessionStorage.setItem(kept, toDo[0]);
    leaveFor(`?${new URLSearchParams(query)}${GO_ON}`);
  } else {
    leaveFor(document.getElementById("review").href);
  }
}

watchRubric({
  onEdit() {
    readRubric(ballot, chosen);
    save();
    showScores();
  },
  onNext: next,
});
watchLines((label) => label === chosen || choose(label));
watchDraft(() => choose(chosen));
for (const button of buttons) {
  button.addEventListener("click", () => {
    choose(button.value);
    focusRubric();
  });
}

choose(shown.find((label) => label === sessionStorage.getItem(kept)) ?? shown.find((label) => !ballot.isDone(label)) ?? shown[0]);
if (location.hash === GO_ON) {
  document.getElementById("views").scrollIntoView();
  focusRubric();
}
