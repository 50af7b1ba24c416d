// Firefox connects to the host of a link that is pointed at, focused or hinted at, and no header
// stops that. So no `href` may name another host: as in adapting.py, a mark makes it a local path.
// A blob counts as another host, since an SVG `use` of it would show links that nothing has checked.

const OWN = `(?!${location.origin.replace(/\W/g, "\\$&")}[/?#])`;
const ELSEWHERE = String.raw`${OWN}[\0- ]*(?!&#x2F;\w)(?:[/\\][\t\n\r]*[/\\&]|(?:h[tps\t\n\r]*|b[lob\t\n\r]*)?[:&])`;
const NOT_HREF = String.raw`(?!href)[\w-]+`; // What an SVG animation may change.
const [ADDRESS, ANIMATED, LINK] = [
  new RegExp(`^${ELSEWHERE}`, "i"),
  new RegExp(`^${NOT_HREF}$`, "i"),
  new RegExp(String.raw`(?<![\w-])href\s*=\s*(?!\s)["']?(?=${ELSEWHERE})`
    + String.raw`|attributeName(?=\s*=(?!\s*(?:(["'])${NOT_HREF}\1|${NOT_HREF}[\s>])))`, "gi"),
].map(pattern);
const [HREF, ANIMATES, CREATES] = [/(^|:)href$/i, /^attributeName$/i, /^createLink$/i].map(pattern);

const localAddress = (value, text = `${value}`) => (ADDRESS.test(`${text}#`) ? `\ufeff${text}` : text);
const localMarkup = (markup) => LINK[replace](markup, "$&\ufeff");
const localValue = (name, value) => {
  if (ANIMATES.test(name)) return ANIMATED.test((value = `${value}`)) ? value : "";
  return HREF.test(name) ? localAddress(value) : value;
};

const [attributesOf, item] = [kept(Element, "attributes"), kept(NamedNodeMap, "item")];
const [attributeName, valueOf, setValue] = [kept(Attr, "name"), kept(Attr, "value"), kept(Attr, "value", "set")];

function localiseAttributes(element) {
  for (let at = 0, attribute; (attribute = item(attributesOf(element), at)); at++) {
    const value = localValue(attributeName(attribute), valueOf(attribute));
    if (value !== valueOf(attribute)) setValue(attribute, value);
  }
}

function guardLinks() {
  guard(Element, "setAttribute", (real, self, { 0: name, 1: value }) =>
    apply(real, self, [(name = `${name}`), localValue(name, value)]));
  guard(Element, "setAttributeNS", (real, self, { 0: space, 1: name, 2: value }) =>
    apply(real, self, [space, (name = `${name}`), localValue(name, value)]));
  guard(Document, "execCommand", (real, self, { 0: name, 1: shown, 2: value }) =>
    apply(real, self, [(name = `${name}`), shown, CREATES.test(name) ? localAddress(value) : value]));

  const typeOf = kept(Node, "nodeType"), { ATTRIBUTE_NODE } = Node;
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
