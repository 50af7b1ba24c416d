// Buttons and keys, acting on whichever replay is on screen.

import { byId } from "./dom.js";
import { SPEEDS } from "./player.js";

const KEYS = {
  " ": (viewer) => viewer.togglePlay(),
  arrowleft: (viewer, event) => viewer.step(event.shiftKey ? -5 : -1),
  arrowright: (viewer, event) => viewer.step(event.shiftKey ? 5 : 1),
  "[": (viewer) => viewer.stepHole(-1),
  "]": (viewer) => viewer.stepHole(1),
  home: (viewer) => viewer.goTo(0),
  end: (viewer) => viewer.goTo(Infinity),
  "+": (viewer) => viewer.stepSpeed(1),
  "=": (viewer) => viewer.stepSpeed(1),
  "-": (viewer) => viewer.stepSpeed(-1),
  s: (viewer) => viewer.toggleSpoilers(),
  m: (viewer) => viewer.toggleMotion(),
};

/** `current()` gives the viewer, or null. */
export function wireControls(current) {
  byId("speed").append(...SPEEDS.map((speed) => new Option(`${speed}×`, speed)));
  byId("speed").onchange = ({ target }) => {
    current().setSpeed(Number(target.value));
    target.blur(); // Or the next space would open the list again.
  };
  byId("scrubber").oninput = ({ target }) => current().goTo(target.valueAsNumber);
  byId("back").onclick = () => current().step(-1);
  byId("forward").onclick = () => current().step(1);
  byId("play").onclick = byId("stage").onclick = () => current().togglePlay();
  byId("spoilers").onclick = () => current().toggleSpoilers();
  byId("motion").onclick = () => current().toggleMotion();
  byId("link").onclick = copyLink;

  byId("match").onclick = (event) => {
    const beat = event.target.closest("[data-seek]")?.dataset.seek;
    if (beat) current().goTo(Number(beat), { animate: true });
    // A button that kept the focus after a mouse click would take the next space for itself.
    if (event.detail && document.activeElement.matches("button")) document.activeElement.blur();
  };

  // The page that frames the viewer passes on a key that was pressed outside the frame.
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.type === "key" && current()) KEYS[data.key.toLowerCase()]?.(current(), data);
  });

  addEventListener("keydown", (event) => {
    const action = KEYS[event.key.toLowerCase()];
    const browsers = event.ctrlKey || event.metaKey || event.altKey;
    const pressesControl = event.key === " " && event.target.matches("button, select");
    if (!action || !current() || browsers || pressesControl) return;
    event.preventDefault();
    action(current(), event);
  });
}

// Where the clipboard is closed to the page, as in some frames, the link opens instead.
function copyLink(event) {
  const link = event.currentTarget;
  if (!navigator.clipboard) return;
  event.preventDefault();
  navigator.clipboard.writeText(link.href).then(
    () => (link.textContent = "Copied"),
    () => open(link.href, "_blank", "noopener"),
  );
}
