// Shows one entry's changes, files, tests or screenshots. Links inside a pane stay inside it.

import { fetchInBackground } from "../site/polling.js";
import { showTimes } from "../site/times.js";

const pane = document.getElementById("pane");
const tabs = [...document.querySelectorAll("#tabs a")];
let shown = null;

async function load(url) {
  shown = url;
  pane.ariaBusy = "true";
  const response = await fetchInBackground(url, { redirect: "manual" }).catch(() => null);
  const html = response?.ok ? await response.text() : null;
  if (shown !== url) return; // The judge has moved on meanwhile.
  if (html === null) pane.textContent = "This did not load. Check that you are signed in, and choose the tab again.";
  else pane.innerHTML = html;
  pane.ariaBusy = "false";
  showTimes();
}

function open(tab) {
  for (const each of tabs) each.ariaCurrent = each === tab ? "true" : null;
  load(new URL(tab.href));
}

export function showEntry(address, label) {
  for (const tab of tabs) tab.href = `${address}/${label}/${tab.dataset.pane}`;
  open(tabs.find((tab) => tab.ariaCurrent) ?? tabs[0]);
}

for (const tab of tabs) {
  tab.addEventListener("click", (event) => {
    event.preventDefault();
    open(tab);
  });
}

pane.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || link.hasAttribute("download")) return;
  const target = link.getAttribute("href");
  if (!/^(\?|files?(\?|$))/.test(target) || link.closest(".prose")) {
    link.target = "_blank";
    return;
  }
  event.preventDefault();
  pane.focus();
  load(new URL(target, shown));
});
