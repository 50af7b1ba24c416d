// Reloads a round's forms when its phase changes, unless that would lose something typed.

const EVERY_MS = 3000;
const phaseOf = (page) => page.querySelector("[data-phase]")?.dataset.phase;
let holdsText = Boolean(document.querySelector("[data-sent]"));

async function look() {
  const response = document.hidden ? null : await fetch(location.pathname).catch(() => null);
  const phase = response?.ok && phaseOf(new DOMParser().parseFromString(await response.text(), "text/html"));
  if (holdsText) return;
  if (phase && phase !== phaseOf(document)) location.reload();
  else setTimeout(look, EVERY_MS);
}

document.addEventListener("input", () => (holdsText = true));
if (phaseOf(document)) setTimeout(look, EVERY_MS);
