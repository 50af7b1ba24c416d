// Makes the framed viewer a part of its page: it fills the window, hears Space, and remembers spoilers.

import { rememberSpoilers } from "./spoilers.js";

const frame = document.querySelector(".viewer");

function fit() {
  frame.style.setProperty("--top", `${frame.getBoundingClientRect().top + scrollY}px`);
}

fit();
addEventListener("resize", fit);

addEventListener("keydown", (event) => {
  if (event.key !== " " || event.target.matches("button, input, select, textarea, summary")) return;
  event.preventDefault();
  frame.contentWindow.postMessage({ type: "toggle-play" }, location.origin);
  frame.focus({ preventScroll: true });
});

addEventListener("message", ({ source, data }) => {
  if (source === frame.contentWindow && data.type === "spoilers") rememberSpoilers(data.shown);
});
