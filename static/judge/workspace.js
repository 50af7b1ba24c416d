// Joins the places, the panes and the rubric to one draft, and that draft to the site.

import { reloadUnlessLeaving } from "../site/polling.js";
import { Ballot } from "./ballot.js";
import { showEntry } from "./panes.js";
import { showPlaces, watchPlaces } from "./places.js";
import { focusRubric, readRubric, showRubric, watchRubric, weights } from "./rubric.js";
import { Saver } from "./saving.js";

const byId = (id) => document.getElementById(id);
const { address, judge } = byId("workspace").dataset;
const state = JSON.parse(byId("state").textContent);
const labels = Object.keys(state.outcomes);

const STATES = {
  saving: ["Saving…", ""],
  saved: ["Draft saved", "good"],
  failed: ["Not saved", "bad"],
  stale: ["Not saved", "bad"],
};

function report(name, message = "") {
  const [text, tone] = STATES[name];
  if (byId("saved").textContent !== text) Object.assign(byId("saved"), { textContent: text, className: `badge ${tone}` });
  if (name === "saving") return;
  byId("trouble").hidden = !message;
  byId("trouble").firstElementChild.textContent = message;
  byId("conflict").hidden = name !== "stale";
}

const dataOf = ({ ballot, own_order }) => ({ ...ballot, own_order });
const saver = new Saver({ url: `${address}/draft`, storageKey: `${judge}@${address}`, version: state.version, report });
const ballot = new Ballot(saver.recover() ?? dataOf(state), state.outcomes, weights);
let chosen;

function showDraft() {
  showPlaces(ballot, chosen);
  showRubric(ballot, chosen);
  byId("automated").checked = ballot.data.automated;
}

function choose(label) {
  chosen = label;
  history.replaceState(null, "", `#${label}`);
  byId("entry-title").textContent = `Entry ${label}`;
  showEntry(address, label);
  showDraft();
}

function goTo(label) {
  choose(label);
  focusRubric();
  byId("workspace").scrollIntoView();
}

function changed() {
  ballot.followPoints();
  showPlaces(ballot, chosen);
  saver.changed(ballot.data);
}

async function review(event) {
  event?.preventDefault();
  await saver.flush();
  if (saver.isSaved) location.assign(byId("review").href);
  else byId("trouble").focus();
}

function take(saved) {
  saver.adopt(saved);
  ballot.load(dataOf(saved));
  showDraft();
}

/** Loads a newer draft or re-run, which the judge may have sent from the command line. */
async function catchUp() {
  const saved = saver.isSaved && (await saver.fetchSaved());
  if (!saved || !saver.isSaved) return;
  if (labels.some((label) => saved.outcomes[label] !== state.outcomes[label])) reloadUnlessLeaving();
  else if (saved.version > saver.version) take(saved);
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
    else review();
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
byId("conflict").addEventListener("click", async ({ target }) => {
  const saved = target.matches("button") && (await saver.fetchSaved());
  if (!saved) return;
  if (target.value === "there") take(saved);
  else saver.version = saved.version;
  await saver.flush();
  focusRubric();
});
byId("review").addEventListener("click", review);
document.querySelector(".to-rubric").addEventListener("click", (event) => {
  event.preventDefault();
  focusRubric();
});
addEventListener("focus", catchUp);
addEventListener("blur", () => saver.flush());
addEventListener("beforeunload", (event) => saver.isSaved || event.preventDefault());

const linked = labels.find((label) => `#${label}` === location.hash);
choose(linked ?? labels.find((label) => !ballot.isDone(label)) ?? labels[0]);
if (state.version && saver.isSaved) report("saved");
