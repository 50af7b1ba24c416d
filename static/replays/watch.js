// Makes the framed viewer a part of its page: it fills the window, hears its keys, and remembers spoilers.

import { rememberSpoilers } from "./spoilers.js";

// Home and End are left to scroll the page.
const VIEWER_KEY = /^(ArrowLeft|ArrowRight|[ [\]+=sm-])$/i;
const frame = document.querySelector(".viewer");

function fit() {
  frame.style.setProperty("--top", `${frame.getBoundingClientRect().top + scrollY}px`);
}

fit();
addEventListener("resize", fit);

addEventListener("keydown", (event) => {
  const { key, shiftKey, target } = event;
  const browsers = event.ctrlKey || event.metaKey || event.altKey;
  if (!VIEWER_KEY.test(key) || browsers || target.matches("button, input, select, textarea, summary")) return;
  event.preventDefault();
  frame.contentWindow.postMessage({ type: "key", key, shiftKey }, location.origin);
  frame.focus({ preventScroll: true });
});

addEventListener("message", ({ source, data }) => {
  if (source === frame.contentWindow && data.type === "spoilers") rememberSpoilers(data.shown);
});
