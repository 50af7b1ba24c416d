import { show } from "./show.js";
import "./library.js";

show("count", localStorage.getItem("count") ?? 0);
show("focus", document.hasFocus());
addEventListener("focus", () => show("focus", true));
addEventListener("blur", () => show("focus", false));
addEventListener("keydown", ({ key }) => {
  if (key !== "ArrowUp") return;
  localStorage.setItem("count", Number(localStorage.count ?? 0) + 1);
  show("count", localStorage.getItem("count"));
});
document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  show("form", "sent");
});
show("level", (await (await fetch("/level.json")).json()).name);
show("wasm", (await WebAssembly.instantiateStreaming(fetch("/empty.wasm"))).instance.constructor.name);
if (origin !== "null") {
  const worker = new Worker("/js/worker.js", { type: "module" });
  worker.onmessage = ({ data }) => show("worker", data);
  worker.postMessage(21);
}
