// Firefox connects to the host of a link that is pointed at, focused or hinted at, and no header
// stops that. So no link may name another host. adapting.py gives the patterns ELSEWHERE and LINK.

const NOT_OWN = `(?!${location.origin.replace(/\W/g, "\\$&")}(?:[/?#]|$))`;
const ADDRESS = pattern(new RegExp(`^${NOT_OWN}${ELSEWHERE}`, "i"));
const MARKUP = pattern(new RegExp(`(?:${LINK})${NOT_OWN}`, "gi"));
const [HREF, NAMES_HREF, ANIMATES, CREATES] = [/(^|:)href$/i, /href/i, /^attributeName$/i, /^createLink$/i].map(pattern);
const CAN_LINK = pattern(/^http:\/\/www\.w3\.org\/(1999\/xhtml |1998\/Math\/MathML |2000\/svg (?!image$))/);

const [typeOf, spaceOf, nameOf] = [kept(Node, "nodeType"), kept(Element, "namespaceURI"), kept(Element, "localName")];
const [attributesOf, item] = [kept(Element, "attributes"), kept(NamedNodeMap, "item")];
const [attributeName, valueOf, setValue] = [kept(Attr, "name"), kept(Attr, "value"), kept(Attr, "value", "set")];

const canLink = (element) => CAN_LINK.test(`${spaceOf(element)} ${nameOf(element)}`);
const localMarkup = (markup) => MARKUP[replace](markup, "$&\ufeff");
const localAddress = (value, text = `${value}`) => (ADDRESS.test(text) ? `\ufeff${text}` : text);

function localValue(name, value) {
  if (ANIMATES.test(name)) return NAMES_HREF.test((value = `${value}`)) ? "" : value;
  return HREF.test(name) ? localAddress(value) : value;
}

function localise(attribute) {
  const value = localValue(attributeName(attribute), valueOf(attribute));
  if (value !== valueOf(attribute)) setValue(attribute, value);
  return attribute;
}

function localiseAttributes(element) {
  if (!canLink(element)) return;
  for (let at = 0, attribute; (attribute = item(attributesOf(element), at)); at++) localise(attribute);
}

function guardLinks() {
  const valueFor = (element, name, value) => (canLink(element) ? localValue(name, value) : value);
  guard(Element, "setAttribute", (real, self, { 0: name, 1: value }) =>
    apply(real, self, [(name = `${name}`), valueFor(self, name, value)]));
  guard(Element, "setAttributeNS", (real, self, { 0: space, 1: name, 2: value }) =>
    apply(real, self, [space, (name = `${name}`), valueFor(self, name, value)]));
  guard(Document, "execCommand", (real, self, { 0: name, 1: shown, 2: value }) =>
    apply(real, self, [(name = `${name}`), shown, CREATES.test(name) ? localAddress(value) : value]));

  const attach = (real, self, { 0: attribute }) => apply(real, self, [localise(attribute)]);
  for (const name of ["setAttributeNode", "setAttributeNodeNS"]) guard(Element, name, attach);
  for (const name of ["setNamedItem", "setNamedItemNS"]) guard(NamedNodeMap, name, attach);

  const { ATTRIBUTE_NODE } = Node;
  const setText = (real, self, { 0: value }) =>
    apply(real, self, [typeOf(self) === ATTRIBUTE_NODE ? localValue(attributeName(self), value) : value]);
  for (const [type, name] of [[Attr, "value"], [Node, "nodeValue"], [Node, "textContent"]]) guard(type, name, setText, "set");

  const setAddress = (real, self, { 0: value }) => apply(real, self, [localAddress(value)]);
  const anchors = [HTMLAnchorElement, HTMLAreaElement, window.MathMLAnchorElement].filter(Boolean);
  for (const type of [...anchors, HTMLLinkElement, HTMLBaseElement]) guard(type, "href", setAddress, "set");
  guard(SVGAnimatedString, "baseVal", setAddress, "set");
  for (const { prototype } of anchors) {
    for (const name of ["protocol", "host", "hostname", "port"]) defineProperty(prototype, name, { set() {} });
  }

  // These parse markup without asking the Trusted Types policy.
  const sanitise = (real, self, { 0: markup, 1: options }) => apply(real, self, [localMarkup(`${markup}`), options]);
  for (const [type, name] of [[Element, "setHTML"], [ShadowRoot, "setHTML"], [{ prototype: Document }, "parseHTML"]]) {
    if (name in type.prototype) guard(type, name, sanitise);
  }
}

/**
 * Cancel a click or a form that would leave the product. Otherwise Chromium would replace the product
 * with an error, or the product's router would take a marked link for a page of its own.
 */
function stayOnPage() {
  const leaves = new RegExp(`^(\ufeff|${NOT_OWN}(?!javascript:)([a-z]+:|//))`, "i");
  const cancel = (event, address) => leaves.test(address ?? "") && event.preventDefault();
  const linkIn = (event) => event.composedPath().find((node) => node.matches?.(":any-link"));
  addEventListener("click", (event) => cancel(event, linkIn(event)?.getAttribute("href")), true);
  addEventListener("submit", (event) => cancel(event, event.target.getAttribute("action")), true);
}
