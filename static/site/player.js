// Starts and stops the previews of parts/player.html. Nothing of an entry's loads before a click.

function start(player) {
  const frame = Object.assign(document.createElement("iframe"), { title: player.ariaLabel, src: player.dataset.frame });
  frame.addEventListener("load", () => {
    const inner = frame.contentDocument?.querySelector("iframe[data-src]");
    if (!inner) return show(player, "failed");
    // The product gets the keyboard, unless the reader has gone on to something else.
    inner.addEventListener("load", () => document.activeElement === frame && inner.contentWindow.focus(), { once: true });
    inner.src = inner.dataset.src;
  }, { once: true });
  show(player, "playing");
  player.querySelector(".player-screen").append(frame);
  frame.focus({ preventScroll: true });
  player.scrollIntoView({ block: "nearest" });
}

function show(player, state) {
  player.querySelector("iframe")?.remove();
  for (const part of player.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(state);
  if (state !== "playing") player.querySelector("[data-play=start]").focus();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-play]");
  const player = button?.closest("[data-frame]");
  if (!player) return;
  if (button.dataset.play === "start") start(player);
  else if (button.dataset.play === "stop") show(player, "stopped");
  else button.ariaPressed = player.classList.toggle("narrow-screen");
});
