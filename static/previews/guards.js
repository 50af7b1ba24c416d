// Runs first in each page of a preview, and takes away what no header can in every browser: WebRTC, cookies
// for the whole domain, and links to other hosts. A frame would have them again, so a page can make none.

try {
  guardLinks();
  stayOnPage();

  // Frames in markup. As in adapting.py, a mark that does not show makes each an unknown element.
  const TAG = pattern(/<\/?([^ \t\r\n<>]*:)?(i?frame|object)(?=[\s/>])/gi);
  const VOID_TAG = pattern(/<([^ \t\r\n<>]*:)?embed(?=[\s/>])/gi);
  const noFrames = (markup) => VOID_TAG[replace](TAG[replace](markup, "$&\ufeff"), "<wbr");

  // Nodes that the browser has made, and has not yet handed over.
  const FRAME = pattern(/^(i?frame|object|embed)$/i);
  const [first, next] = ["firstChild", "nextSibling"].map((name) => kept(Node, name));
  const [contentOf, create] = [kept(HTMLTemplateElement, "content"), kept(Document, "createElement")];
  const { ELEMENT_NODE } = Node;
  /** Make a tree's links local, and return whether it is free of frames. */
  const madeSafe = (node) => {
    const isElement = typeOf(node) === ELEMENT_NODE;
    const name = isElement && spaceOf(node) === "http://www.w3.org/1999/xhtml" ? nameOf(node) : "";
    if (isElement) localiseAttributes(node);
    for (let child = first(node); child; child = next(child)) if (!madeSafe(child)) return false;
    return name === "template" ? madeSafe(contentOf(node)) : !FRAME.test(name);
  };
  const checked = (real, self, args, made = apply(real, self, args)) => (made && madeSafe(made) ? made : null);
  const responseType = kept(XMLHttpRequest, "responseType");
  for (const name of ["createElement", "createElementNS"]) {
    guard(Document, name, (real, self, args) => checked(real, self, args) ?? create(document, "span"));
  }
  guard(DOMImplementation, "createDocument", checked);
  guard(XMLHttpRequest, "responseXML", checked, "get");
  guard(XMLHttpRequest, "response", (real, self) => (responseType(self) === "document" ? checked : apply)(real, self, []), "get");
  guard(DOMParser, "parseFromString", (real, self, { 0: markup, 1: type }) =>
    checked(real, self, [type === "text/html" ? noFrames(`${markup}`) : markup, type]));
  guard(CustomElementRegistry, "define", (real, self, { 0: name, 1: made, 2: options }) => {
    const base = options?.extends, named = base === undefined ? base : `${base}`;
    apply(real, self, [name, made, { __proto__: null, extends: FRAME.test(named) ? "span" : named }]);
  });

  // A browser may leave a frame in markup that is pasted or dropped, so an editor gets only its text.
  const [listen, cancel] = [kept(EventTarget, "addEventListener"), kept(Event, "preventDefault")];
  const transferOf = kept(InputEvent, "dataTransfer");
  const asText = (event) => {
    const transfer = event.isTrusted && transferOf(event);
    if (!transfer) return;
    cancel(event);
    document.execCommand("insertText", false, transfer.getData("text/plain"));
  };
  const watchInput = () => listen(window, "beforeinput", asText, true);
  watchInput();

  // Opening a page anew drops that listener. And one write could finish what another began:
  // a tag's name, an `href` or an `attributeName`.
  const write = kept(Document, "write");
  const UNFINISHED = pattern(/(<[a-z]*|(?<![\w-])(h[ref]*|a[tribuenam]*)\s*(=[^>]*)?)$/i);
  guard(Document, "open", (real, self, args) => (apply(real, self, args), watchInput(), self));
  for (const [name, end] of [["write", ""], ["writeln", "\n"]]) {
    guard(Document, name, (_, self, args) => {
      let text = "";
      for (let at = 0; at < args.length; at++) text += `${args[at]}`;
      write(self, ""); // This opens the page anew if the text would.
      watchInput();
      write(self, UNFINISHED[replace](text + end, "$&\ufeff"));
    });
  }

  const SHARED = pattern(/;\s*domain\s*=[^;]*/gi);
  guard(Document, "cookie", (real, self, args) => apply(real, self, [SHARED[replace](`${args[0]}`, "")]), "set");

  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "cookieStore", "XSLTProcessor"]) delete window[name];
  setPolicy((markup, _, use) => (use === "DOMParser parseFromString" ? markup : localMarkup(noFrames(markup))));
} catch {
  stop();
  document.documentElement.textContent = "This browser is too old to play a stranger's code safely.";
}
