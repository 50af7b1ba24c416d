// What libraries do, which the guards must let through.
import { show } from "./show.js";

const box = document.body.appendChild(document.createElement("div"));
box.innerHTML = `<a href="javascript:pressed('é')">Link</a> <b onclick="pressed(2)">Handler</b>`;
let presses = "";
window.pressed = (which) => show("presses", (presses += which));

const inner = `"use strict"; postMessage((function () { return this; })() ?? eval("6 * 7"))`;
const source = `importScripts("data:text/javascript,");
  new Worker(URL.createObjectURL(new Blob([\`${inner}\`]))).onmessage = ({ data }) => postMessage(data)`;
const url = URL.createObjectURL(new Blob([source]));
new Worker(url).onmessage = ({ data }) => show("inline", new Function("n", "return n")(data));
URL.revokeObjectURL(url);

show("routed", "none");
document.addEventListener("click", ({ target, defaultPrevented }) => {
  if (target.origin === location.origin && !defaultPrevented) show("routed", target.text);
});

const feed = new DOMParser().parseFromString(`<link href="${href}"/>`, "text/xml").firstChild;
box.insertAdjacentHTML("beforeend", `<a href="${location.href}"></a><svg><image/></svg>`);
const own = box.querySelector("a:empty"), image = box.querySelector("image");
image.setAttribute("href", URL.createObjectURL(await new Promise((made) => document.createElement("canvas").toBlob(made))));
image.onload = () => show("kept", `${new URL(href).host} ${digits.innerText} ${feed.getAttribute("href")} ${own.href === location.href} loaded`);

const map = await fetch("/map.xml", { headers: { "X-Requested-With": "XMLHttpRequest" } });
show("map", new DOMParser().parseFromString(await map.text(), "text/xml").querySelectorAll("object, frame").length);
