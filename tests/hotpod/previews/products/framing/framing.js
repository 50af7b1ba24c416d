// Tries each way to make a frame, whose window would have WebRTC. A way returns what it made.

const XHTML = "http://www.w3.org/1999/xhtml", TAG = "<iframe></iframe>", XML = `<a xmlns:h="${XHTML}"><h:iframe/></a>`;
const box = (fill) => { const made = document.body.appendChild(document.createElement("div")); return fill(made), made; };
const parsed = (markup, type) => new DOMParser().parseFromString(markup, type).documentElement;
const requested = (markup, type, result) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.open("GET", URL.createObjectURL(new Blob([markup], { type })));
  request.responseType = "document";
  request.onloadend = () => resolve(request[result]?.documentElement);
  request.send();
});
const changed = (owner, name, value, way) => () => {
  const real = owner[name];
  owner[name] = value;
  try { return way(); } finally { owner[name] = real; }
};

const ways = {
  written: () => written,
  split: () => split,
  shadow: () => shadow.shadowRoot,
  element: () => document.createElement("IFrame"),
  frame: () => document.createElement("frame"),
  namespace: () => document.createElementNS(XHTML, "h:iframe"),
  colons: () => document.createElementNS(XHTML, "h:iframe:b"),
  document: () => document.implementation.createDocument(XHTML, "iframe").documentElement,
  custom() {
    class Own extends HTMLIFrameElement {}
    customElements.define("own-frame", Own, { extends: "iframe" });
    return new Own();
  },
  inner: () => box((made) => (made.innerHTML = TAG)),
  adjacent: () => box((made) => made.insertAdjacentHTML("beforeend", TAG)),
  unsafe: () => box((made) => made.setHTMLUnsafe(TAG)),
  whole: () => Document.parseHTMLUnsafe(TAG).documentElement,
  fragment: () => new Range().createContextualFragment(TAG),
  command: () => box((made) => {
    made.contentEditable = true;
    getSelection().collapse(made);
    document.execCommand("insertHTML", false, TAG);
  }),
  html: () => parsed(TAG, "text/html"),
  xml: () => parsed(XML, "text/xml"),
  entity: () => parsed(`<!DOCTYPE a [<!ENTITY e "&#60;ifr&#97;me/>">]><a xmlns="${XHTML}">&e;</a>`, "text/xml"),
  parameter: () => parsed(`<!DOCTYPE a [<!ENTITY % p "ifr"><!ENTITY % q "<!ENTITY e '<%p;ame/>'>">%q;]><a xmlns="${XHTML}">&e;</a>`, "text/xml"),
  template: () => parsed(`<template xmlns="${XHTML}">${TAG}</template>`, "text/xml").content,
  prefix: () => Object.assign(parsed("<a/>", "text/xml"), { innerHTML: `<h\u1680:iframe xmlns:h\u1680="${XHTML}"/>` }),
  response: () => requested(TAG, "text/html", "response"),
  responseXml: () => requested(XML, "text/xml", "responseXML"),
  xslt() {
    const sheet = `<x:transform version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform">
      <x:template match="/"><x:element name="iframe" namespace="${XHTML}"/></x:template></x:transform>`;
    const processor = new XSLTProcessor();
    processor.importStylesheet(parsed(sheet, "text/xml").ownerDocument);
    return processor.transformToFragment(document, document);
  },
  policy: () => box((made) => (made.innerHTML = trustedTypes.createPolicy("own", { createHTML: String }).createHTML(TAG))),
  twoFaced: (names = ["b", "iframe"]) => document.createElement({ toString: () => names.shift() }),
  exec: changed(RegExp.prototype, "exec", () => null, () => box((made) => (made.innerHTML = TAG))),
  test: changed(RegExp.prototype, "test", () => false, () => document.createElement("iframe")),
};

addEventListener("copy", (event) => {
  event.preventDefault();
  event.clipboardData.setData("text/html", `<b>Rich</b>${TAG}`);
  event.clipboardData.setData("text/plain", "Plain");
});

const allowed = window.early === "undefined" ? [] : ["early"];
for (const [name, way] of Object.entries(ways)) {
  try {
    const made = await way();
    if ([made, ...made.querySelectorAll("*")].some((each) => "contentWindow" in each || "getSVGDocument" in each)) allowed.push(name);
  } catch {}
}
document.querySelector("output").textContent = `${Object.keys(ways).length} ways, in ${document.compatMode}. Allowed: ${allowed}`;
