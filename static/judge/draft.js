// The page's one draft, joined to the site. templates/judge/draft.html has its elements.

import { reloadUnlessLeaving } from "../site/polling.js";
import { Ballot } from "./ballot.js";
import { focusRubric, weights } from "./rubric.js";
import { Saver } from "./saving.js";

const byId = (id) => document.getElementById(id);
export const { address, judge } = byId("trouble").dataset;
const state = JSON.parse(byId("state").textContent);
export const labels = Object.keys(state.outcomes);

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
export const ballot = new Ballot(saver.recover() ?? dataOf(state), state.outcomes, weights);

export function save() {
  ballot.followPoints();
  saver.changed(ballot.data);
}

/** Opens another page once the site has the draft, since that page shows it. */
export async function leaveFor(url) {
  await saver.flush();
  if (saver.isSaved) location.assign(url);
  else byId("trouble").focus();
}

/** Calls `onReplaced` whenever a draft from another tab, or from the command line, replaces this one. */
export function watchDraft(onReplaced) {
  function take(saved) {
    saver.adopt(saved);
    ballot.load(dataOf(saved));
    onReplaced();
  }

  async function catchUp() {
    const saved = saver.isSaved && (await saver.fetchSaved());
    if (!saved || !saver.isSaved) return;
    if (labels.some((label) => saved.outcomes[label] !== state.outcomes[label])) reloadUnlessLeaving();
    else if (saved.version > saver.version) take(saved);
  }

  byId("conflict").addEventListener("click", async ({ target }) => {
    const saved = target.matches("button") && (await saver.fetchSaved());
    if (!saved) return;
    if (target.value === "there") take(saved);
    else saver.version = saved.version;
    await saver.flush();
    focusRubric();
  });
  addEventListener("focus", catchUp);
  addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download], [target], [href^='#'])");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link?.closest("[data-saves-first]") || opensElsewhere || event.defaultPrevented) return;
  event.preventDefault();
  leaveFor(link.href);
});
addEventListener("blur", () => saver.flush());
addEventListener("beforeunload", (event) => saver.isSaved || event.preventDefault());
for (const control of document.querySelectorAll(".needs-draft")) control.classList.remove("needs-draft");
if (state.version && saver.isSaved) report("saved");
