// Reloads a round's forms when its phase changes, unless that would lose something typed.
import { fetchThisPage, reloadUnlessLeaving } from "../site/polling.js";

const EVERY_MS = 3000;
const phaseOf = (page) => page?.querySelector("[data-phase]")?.dataset.phase;
let holdsText = Boolean(document.querySelector("[data-sent]"));

async function poll() {
  const phase = phaseOf(await fetchThisPage());
  if (holdsText) return;
  if (phase && phase !== phaseOf(document)) reloadUnlessLeaving();
  setTimeout(poll, EVERY_MS);
}

document.addEventListener("input", () => (holdsText = true));
if (phaseOf(document)) setTimeout(poll, EVERY_MS);
