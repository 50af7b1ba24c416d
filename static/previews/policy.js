/**
 * Set the Trusted Types policy, through which a page's header sends all markup and code.
 * A worker that is made from text inherits the header, so this function is put before its text.
 */
function setPolicy(createHTML) {
  const forWorker = (url) => {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.overrideMimeType("text/plain");
    request.send();
    const strict = /^\s*(["'])use strict\1/.exec(request.response)?.[0] ?? "";
    return URL.createObjectURL(new Blob([`${strict};(${setPolicy})();`, request.response], { type: "text/javascript" }));
  };
  const runLink = (code) => {
    try { code = decodeURIComponent(code); } catch {} // Firefox has not done so yet.
    (0, eval)(code);
    return null;
  };
  trustedTypes.createPolicy("default", {
    createHTML,
    // The result of a `javascript:` address would become a new page, without the guards.
    createScript: (code, _, use) => (use === "Location href" ? runLink(code) : code),
    createScriptURL: (url, _, use) => (use.endsWith("Worker constructor") && /^(blob|data):/.test(url) ? forWorker(url) : url),
  });
  // A library then passes plain text, where it would have asked for a policy of its own.
  delete (createHTML ? self : WorkerGlobalScope.prototype).trustedTypes;
}
