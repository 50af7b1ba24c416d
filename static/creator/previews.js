// Has the site work out weights and schedule as they are typed, so that the rules live in one place.

import { fetchInBackground } from "../site/polling.js";
import { showTimes } from "../site/times.js";

const PAUSE_MS = 350;

/** Returns a function that refills `target` with the site's answer to `body()`. */
function previewer(target, url, body, onFilled = () => {}) {
  let timer;
  let latest;

  async function refill() {
    // With its token in a header, the site does not take a preview for an act, and stores nothing.
    const fields = body();
    const headers = { "X-CSRFToken": fields.get("csrfmiddlewaretoken") };
    fields.delete("csrfmiddlewaretoken");
    const asked = (latest = fetchInBackground(url, { method: "POST", headers, body: fields, redirect: "manual" }));
    const response = await asked.catch(() => null);
    const html = response?.ok ? await response.text() : null;
    if (html === null || asked !== latest) return;
    target.innerHTML = html;
    showTimes();
    onFilled();
  }

  return () => {
    clearTimeout(timer);
    latest = null;
    timer = setTimeout(refill, PAUSE_MS);
  };
}

for (const target of document.querySelectorAll("[data-weights-of]")) {
  const criteria = document.getElementById(target.dataset.weightsOf);
  const token = criteria.form.elements.csrfmiddlewaretoken;
  const body = () => new URLSearchParams({ criteria: criteria.value, [token.name]: token.value });
  criteria.addEventListener("input", previewer(target, "/launch/weights", body));
}

for (const form of document.querySelectorAll("form[data-preview]")) {
  // The site keeps the text that it previews. Until it has, leaving the page asks first.
  let isKept = true;
  const preview = document.getElementById("preview");
  const noteKept = () => (isKept ||= Boolean(preview.querySelector("[data-kept]")));
  const refill = previewer(preview, form.dataset.preview, () => new FormData(form), noteKept);
  form.addEventListener("input", () => {
    isKept = false;
    preview.querySelector("[data-kept]")?.remove();
    refill();
  });
  form.addEventListener("submit", () => (isKept = true));
  addEventListener("beforeunload", (event) => isKept || event.preventDefault());
  addEventListener("pageshow", ({ persisted }) => persisted && isKept && location.reload());
  history.replaceState(null, ""); // So that a reload fetches that text, and does not send an older form.
  form.querySelector("[aria-invalid=true]")?.focus();
  refill();
}
