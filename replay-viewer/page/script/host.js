// What the page that frames the viewer, or tests it, is told.

const root = document.documentElement;

function post(message) {
  if (parent !== window) parent.postMessage({ src: "coworld-replay", ...message }, "*");
}

export function reportLoading() {
  delete root.dataset.replayLoaded;
  delete root.dataset.replayError;
  post({ type: "loading" });
}

export function reportReady() {
  root.dataset.replayLoaded = "true";
  // A timer, since a frame that is off screen gets no animation frames.
  setTimeout(() => post({ type: "ready" }));
}

export function reportSpoilers(shown) {
  post({ type: "spoilers", shown });
}

export function reportError(message) {
  delete root.dataset.replayLoaded;
  root.dataset.replayError = message;
  post({ type: "error", message });
}
