// The list of places, best first, and below it the entries that the ballot does not rank.

const byId = (id) => document.getElementById(id);
const OUTCOMES = { fail: "Failed", differs: "Differs", no_run: "Not run" };

function row(ballot, label, chosen, headline, note) {
  const item = byId("place").content.firstElementChild.cloneNode(true);
  item.dataset.label = label;
  item.classList.toggle("done", ballot.passed(label) && ballot.isDone(label));
  item.querySelector(".label").textContent = label;
  item.querySelector("strong").textContent = headline;
  item.querySelector(".aside").textContent = note;
  const [choose, up, down] = item.querySelectorAll("button");
  choose.ariaCurrent = label === chosen ? "true" : null;
  up.ariaLabel = `Move ${label} up`;
  down.ariaLabel = `Move ${label} down`;
  return item;
}

export function showPlaces(ballot, chosen) {
  const ranked = ballot.ranked;
  const places = ranked.map((entry, index) => {
    const note = entry.flagged ? "flagged" : ballot.isDone(entry.label) ? "done" : "to do";
    const item = row(ballot, entry.label, chosen, `${ballot.total(entry)} points`, `#${index + 1} · ${note}`);
    const [up, down] = item.querySelectorAll(".move");
    // Not `disabled`, which would drop the focus when an entry reaches the end.
    up.ariaDisabled = String(index === 0);
    down.ariaDisabled = String(index === ranked.length - 1);
    return item;
  });
  const placed = new Set(ranked.map((entry) => entry.label));
  const others = Object.entries(ballot.outcomes).filter(([label]) => !placed.has(label)).map(([label, outcome]) => {
    const note = !ballot.passed(label) ? "its re-run" : ballot.isDone(label) ? "done" : "needs a reason";
    const item = row(ballot, label, chosen, OUTCOMES[outcome] ?? "Left out", note);
    for (const move of item.querySelectorAll(".move")) move.remove();
    return item;
  });
  byId("places").replaceChildren(...places);
  byId("unranked").replaceChildren(...others);
  byId("unranked-title").hidden = !others.length;
  byId("by-points").hidden = !ballot.data.own_order;
  byId("order-note").textContent = ballot.data.own_order ? "In your own order." : "They follow your points until you move one.";
}

export function watchPlaces({ onChoose, onMove }) {
  document.querySelector(".places").addEventListener("click", ({ target }) => {
    const button = target.closest("li button");
    if (!button) return;
    const { label } = button.parentElement.dataset;
    if (button.matches(".choose")) return onChoose(label);
    onMove(label, Number(button.value));
    document.querySelector(`.places [data-label="${label}"] [value="${button.value}"]`).focus();
  });
}
