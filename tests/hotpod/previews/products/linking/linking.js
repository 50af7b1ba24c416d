// Tries each way to link to another host, and focuses the link. The test puts its server's address for ELSEWHERE.

const TO = "http://ELSEWHERE/", TAG = `<a href="${TO}">a</a>`;
const [XHTML, SVG, XLINK] = ["1999/xhtml", "2000/svg", "1999/xlink"].map((name) => `http://www.w3.org/${name}`);
const element = (change, name = "a", space = XHTML) => { const made = document.createElementNS(space, name); return change(made), made; };
const local = (change) => element((made) => ((made.href = "/"), change(made)));
const inner = (fill) => element(fill, "div").firstChild;
const parsed = (markup, type) => new DOMParser().parseFromString(markup, type);
const fromData = () => parsed(TAG, "text/xml").firstChild.attributes.removeNamedItem("href");
const edited = (...command) => inner((made) => {
  document.body.append(Object.assign(made, { contentEditable: true, textContent: "a" }));
  getSelection().selectAllChildren(made);
  document.execCommand(...command);
  made.contentEditable = false;
});

const ways = {
  property: () => element((made) => (made.href = TO)),
  spaced: () => element((made) => (made.href = ` \th\nT${TO.slice(2)}`)),
  slashes: () => element((made) => (made.href = TO.replace("http://", "\\/"))),
  user: () => element((made) => (made.href = TO.replace("http://", `${location.origin}@`))),
  twoFaced: (texts = ["/", TO]) => element((made) => (made.href = { toString: () => texts.shift() })),
  host: () => local((made) => (made.host = new URL(TO).host)),
  parts: ({ hostname, port } = new URL(TO)) => local((made) => Object.assign(made, { hostname, port })),
  protocol: () => element((made) => Object.assign(made, { href: TO.replace("http", "ws"), protocol: "http" })),
  area: () => element((made) => (made.href = TO), "area"),
  hint: () => element((made) => Object.assign(made, { rel: "preconnect", href: TO }), "link"),
  attribute: () => element((made) => made.setAttribute("HREF", TO)),
  value: () => local((made) => (made.attributes.href.value = TO)),
  nodeValue: () => local((made) => (made.attributes.href.nodeValue = TO)),
  textContent: () => local((made) => (made.attributes.href.textContent = TO)),
  node: () => element((made) => made.setAttributeNode(fromData())),
  item: () => element((made) => made.attributes.setNamedItem(fromData())),
  xlink: () => element((made) => made.setAttributeNS(XLINK, "x:href", TO), "a", SVG),
  baseVal: () => element((made) => (made.href.baseVal = TO), "a", SVG),
  markup: () => inner((made) => (made.innerHTML = TAG)),
  sanitised: () => inner((made) => made.setHTML(TAG)),
  shadow: (root = document.createElement("p").attachShadow({ mode: "open" })) => (root.setHTML(TAG), root.firstChild),
  whole: () => Document.parseHTML(TAG).links[0],
  html: () => parsed(TAG, "text/html").links[0],
  declared: () => parsed(`<!DOCTYPE a [<!ATTLIST a href CDATA "${TO}">]><a xmlns="${XHTML}"/>`, "text/xml").firstElementChild,
  command: () => edited("createLink", false, TO),
  inserted: () => edited("insertHTML", false, TAG),
  base() {
    document.head.append(element((made) => (made.href = TO), "base"));
    return local(() => {});
  },
};

const picture = `<svg xmlns="${SVG}"><link xmlns="${XHTML}" rel="preconnect" href="${TO}"/><filter id="blur"/>
  <a id="link" href="${TO}"><rect width="300" height="20"/></a></svg>`;
const inBlob = URL.createObjectURL(new Blob([picture], { type: "image/svg+xml" }));
blob.firstChild.setAttribute("href", `${inBlob}#link`);
data.firstChild.setAttribute("href", `data:image/svg+xml;base64,${btoa(picture)}#link`);
split.style.filter = `url(${inBlob}#blur)`;

const animated = (name) => `<svg height="20"><a><set attributeName="${name}" to="${TO}"/><rect width="300" height="20"/></a></svg>`;
scripted.innerHTML = animated("href") + animated("x");
scripted.lastChild.querySelector("set").setAttribute("attributeName", "href");

const links = Object.entries(ways).map(([name, way]) => [name, document.body.appendChild(way())]);
const allowed = [...links, ...[written, ...split.querySelectorAll("a")].map((link) => ["written", link])].filter(([, link]) => {
  link.focus();
  const { protocol, host } = new URL(link.href.baseVal ?? link.href, document.baseURI);
  return protocol === "http:" && host !== location.host;
});
document.querySelector("base").remove();
document.querySelector("output").textContent = `${links.length} ways. Allowed: ${allowed.map(([name]) => name)}`;
