// Starts and stops the previews of parts/player.html. Nothing of an entry's loads before a click.

const running = () => [...document.querySelectorAll(".player iframe")];
let field; // The page's own field that the reader went on to, while the previews wait.

function start(player) {
  const frame = Object.assign(document.createElement("iframe"), { title: player.ariaLabel, src: player.dataset.frame });
  frame.addEventListener("load", () => {
    const inner = productIn(frame);
    if (!inner) return stop(player, "failed");
    // The product gets the keyboard, unless the reader has gone on to something else.
    inner.addEventListener("load", () => document.activeElement === frame && inner.contentWindow.focus(), { once: true });
    inner.src = inner.dataset.src;
  }, { once: true });
  player.querySelector(".player-screen").append(frame);
  resume(frame);
  player.scrollIntoView({ block: "nearest" });
}

const productIn = (frame) => frame.contentDocument?.querySelector("iframe[data-src]");

function resume(frame) {
  waitFor(null);
  frame.focus({ preventScroll: true });
  // Firefox keeps the frame's content inert until it has drawn it again.
  requestAnimationFrame(() => setTimeout(() => document.activeElement === frame && productIn(frame)?.contentWindow.focus()));
}

function stop(player, state) {
  player.querySelector("iframe").remove();
  show(player, state);
  player.querySelector("[data-play=start]").focus();
}

function show(player, state) {
  for (const part of player.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(state);
}

/** While the reader is in a field, no click or key leads straight into a preview. */
function waitFor(target) {
  field = target;
  for (const frame of running()) {
    frame.inert = Boolean(field);
    show(frame.closest(".player"), field ? "waiting" : "playing");
  }
}

document.addEventListener("focusin", ({ target }) => target.matches("input, textarea, select") && waitFor(target));

// So if the keyboard then moves to a frame, a preview took it. Firefox does not say which one did.
addEventListener("blur", () => setTimeout(() => {
  if (!field || !document.hasFocus() || document.activeElement === field) return;
  const players = running().map((frame) => frame.closest(".player"));
  for (const player of players) stop(player, "took-keys");
  if (players.length) field.focus();
}));

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-play]");
  const player = target.closest("[data-frame]");
  if (!player) return;
  if (button?.dataset.play === "start") start(player);
  else if (button?.dataset.play === "stop") stop(player, "stopped");
  else if (button) button.ariaPressed = player.classList.toggle("narrow-screen");
  else if (target.closest(".player-screen:has([inert])")) resume(player.querySelector("iframe"));
});

// Firefox lets a sandboxed frame move the tab through its history, so there the reader is asked
// first. The page's own links and forms need no question, and stop the previews instead.
if (navigator.userAgent.includes("Firefox/")) {
  addEventListener("beforeunload", (event) => running().length && event.preventDefault());
  window.navigation?.addEventListener("navigate", ({ navigationType, destination }) => {
    if (navigationType === "traverse" || destination.sameDocument) return;
    for (const frame of running()) stop(frame.closest(".player"), "stopped");
  });
}
