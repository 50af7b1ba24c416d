// Runs first in each page of a preview, and takes away what no header can in every browser: WebRTC,
// and cookies for the whole domain. A frame would have both again, so a page can make none.
// The page may later change any built-in, so the guards use only those that they kept.

try {
  const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { createObjectURL } = URL;
  const kept = Object.create(null, Object.getOwnPropertyDescriptors(RegExp.prototype));
  const pattern = (regExp) => Object.setPrototypeOf(regExp, kept);

  /** Replace a method, getter or setter by `instead(real, self, args)`. */
  const guard = (owner, name, part, instead) => {
    const real = getOwnPropertyDescriptor(owner, name)[part];
    defineProperty(owner, name, { [part]: new Proxy(real, { __proto__: null, apply: instead }) });
  };
  const changing = (at, change) => (real, self, args) => {
    if (at < args.length && args[at] !== null) args[at] = change(args[at]);
    return apply(real, self, args);
  };

  // Frames, by name.
  const FRAME = pattern(/(^|:)(i?frame|object|embed)$/i);
  const noFrame = (name) => (FRAME.test((name = `${name}`)) ? "span" : name);
  const extending = ({ extends: name } = { __proto__: null }) => ({ __proto__: null, extends: name === undefined ? name : noFrame(name) });
  guard(Document.prototype, "createElement", "value", changing(0, noFrame));
  guard(Document.prototype, "createElementNS", "value", changing(1, noFrame));
  guard(DOMImplementation.prototype, "createDocument", "value", changing(1, noFrame));
  guard(CustomElementRegistry.prototype, "define", "value", changing(2, extending));

  // Frames, in markup. As in adapting.py, a mark that does not show makes each an unknown element.
  // Text that ends in a tag's name gets it too, since `document.write` may go on with the name.
  const TAG = pattern(/<\/?([^\s<>:]*:)?(i?frame|object|embed)(?=[\s/>])|<[a-z]*$/gi);
  const ENTITY = pattern(/<!ENTITY/), CHARACTER = pattern(/&#/); // In XML, these can spell a tag.
  const { replace } = Symbol;
  const noFrames = (markup) => (ENTITY.test(markup) && CHARACTER.test(markup) ? null : TAG[replace](markup, "$&\ufeff"));

  const { serializeToString } = XMLSerializer.prototype, serializer = new XMLSerializer();
  const typeOf = getOwnPropertyDescriptor(XMLHttpRequest.prototype, "responseType").get;
  const unlessFramed = (parsed) => {
    const markup = parsed && apply(serializeToString, serializer, [parsed]);
    return parsed && noFrames(markup) === markup ? parsed : null;
  };
  guard(XMLHttpRequest.prototype, "responseXML", "get", (real, self) => unlessFramed(apply(real, self, [])));
  guard(XMLHttpRequest.prototype, "response", "get", (real, self) =>
    apply(typeOf, self, []) === "document" ? unlessFramed(apply(real, self, [])) : apply(real, self, []));

  // Firefox does not clean markup that is dragged within a page. Opening a page anew drops listeners.
  const { addEventListener } = EventTarget.prototype, { preventDefault } = Event.prototype;
  const kindOf = getOwnPropertyDescriptor(InputEvent.prototype, "inputType").get;
  const noDrop = (event) => event.isTrusted && apply(kindOf, event, []) === "insertFromDrop" && apply(preventDefault, event, []);
  const listen = () => apply(addEventListener, window, ["beforeinput", noDrop, true]);
  listen();
  guard(Document.prototype, "open", "value", (real, self, args) => (apply(real, self, args), listen(), self));
  const { write } = Document.prototype;
  for (const [name, end] of [["write", ""], ["writeln", "\n"]]) {
    guard(Document.prototype, name, "value", (_, self, args) => {
      let text = "";
      for (let at = 0; at < args.length; at++) text += `${args[at]}`;
      apply(write, self, [""]); // This opens the page anew if the text would.
      listen();
      apply(write, self, [text + end]);
    });
  }

  // The policy's header sends all other markup and code through these. A worker that is made from
  // text inherits that header, and so gets a policy that changes nothing.
  const WORKER = pattern(/Worker constructor$/), FROM_TEXT = pattern(/^(blob|data):/);
  const withPolicy = (url) => {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.overrideMimeType("text/plain");
    request.send();
    const source = `(s => trustedTypes.createPolicy("default", { createScript: s, createScriptURL: s }))(s => s);\n${request.responseText}`;
    return createObjectURL(new Blob([source], { type: "text/javascript" }));
  };
  const run = eval;
  trustedTypes.createPolicy("default", {
    createHTML: noFrames,
    // The result of a `javascript:` address would become a new page, without this script.
    createScript: (code, _, use) => (use === "Location href" ? (run(code), null) : code),
    createScriptURL: (url, _, use) => (WORKER.test(use) && FROM_TEXT.test(url) ? withPolicy(url) : url),
  });

  const SHARED = pattern(/;\s*domain\s*=[^;]*/gi);
  guard(Document.prototype, "cookie", "set", changing(0, (cookie) => SHARED[replace](`${cookie}`, "")));

  // Without `trustedTypes`, a library passes plain text, and so goes through the policy.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "cookieStore", "XSLTProcessor", "trustedTypes"]) delete window[name];
} catch {
  stop();
  document.documentElement.textContent = "This browser is too old to play a stranger's code safely.";
}
