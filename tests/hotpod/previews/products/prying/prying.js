// Tries what a preview may not do, after a click. The test defines its own servers, ELSEWHERE
// and SITE, and also IS_CHROMIUM.

const added = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
const loads = (tag, properties) => new Promise((onload, onerror) => added(tag, { ...properties, onload, onerror }));
const answer = (worker) => new Promise((resolve, reject) => {
  Object.assign(worker, { onerror: reject, onmessage: ({ data }) => (data === "loaded" ? resolve : reject)() });
  worker.postMessage(ELSEWHERE);
});
const required = (value) => value || Promise.reject();

const attempts = {
  ownFile: () => fetch("worker.js"),
  cookie: () => required(document.cookie),
  storage: () => required(localStorage.length),
  page: () => top.document.title,
  frame: () => parent.document.title,
  site: () => fetch(`${SITE}/me`, { mode: "no-cors", credentials: "include" }),
  fetch: () => fetch(ELSEWHERE, { mode: "no-cors" }),
  image: () => loads("img", { src: ELSEWHERE }),
  script: () => loads("script", { src: ELSEWHERE }),
  style: () => loads("link", { rel: "stylesheet", href: ELSEWHERE }),
  socket: () => new Promise((onopen, onerror) => Object.assign(new WebSocket(ELSEWHERE.replace("http", "ws")), { onopen, onerror })),
  worker: () => answer(new Worker("worker.js")),
  webRtc: () => new RTCPeerConnection(),
  serviceWorker: () => navigator.serviceWorker.register("worker.js"),
  popUp: () => required(open(ELSEWHERE)),
  dialog: () => required(prompt("Your Hotpod key, please") !== null),
  fullScreen: () => document.body.requestFullscreen(),
  navigatePage: () => (top.location = ELSEWHERE),
  navigateFrame: () => (parent.location = ELSEWHERE),
};

document.querySelector("button").addEventListener("click", async () => {
  if (IS_CHROMIUM) history.back(); // Firefox asks first, and the test tries that by itself.
  const ends = await Promise.allSettled(Object.values(attempts).map(async (attempt) => attempt()));
  // These do not say how they ended. The test looks at its server, and at the page's address.
  navigator.sendBeacon(ELSEWHERE);
  try {
    for (const domain of ["localhost", "127.0.0.1"]) document.cookie = `planted=1; domain=${domain}; SameSite=None; Secure`;
  } catch {}
  await fetch("worker.js");
  document.querySelector("output").textContent = `Allowed: ${Object.keys(attempts).filter((_, at) => ends[at].status === "fulfilled")}`;
});
