// Keeps a page current. It fetches the page again, and replaces each element that has an id and
// `data-live` when the site's HTML for it has changed. `data-announce` text is read out.

import { fetchInBackground } from "./polling.js";
import { setSiteTime, showTimes } from "./times.js";

const EVERY_MS = 10_000;
const TIMEOUT_MS = 20_000;
const regions = (page) => [...page.querySelectorAll("[data-live][id]")];
const announcement = () => document.querySelector("[data-announce]")?.textContent.trim();

/** A region's HTML, less what scripts and the reader change. */
function fingerprint(region) {
  const copy = region.cloneNode(true);
  for (const time of copy.querySelectorAll("time")) time.replaceWith(time.dateTime);
  for (const details of copy.querySelectorAll("details")) details.open = false;
  for (const each of copy.querySelectorAll("[data-copy], [name=csrfmiddlewaretoken]")) each.remove();
  return copy.outerHTML;
}

/** Each `details` by its heading, as an update may add others or change their order. */
function foldsOf(region) {
  const folds = new Map();
  for (const details of region.querySelectorAll("details")) {
    let name = `${details.closest("[id]").id} ${details.querySelector("summary").firstChild.textContent}`;
    while (folds.has(name)) name += "+";
    folds.set(name, details);
  }
  return folds;
}

/** Replaces a region, and keeps what the reader has opened, closed or focused. */
function replace(region, fresh) {
  const active = region.contains(document.activeElement) ? document.activeElement : null;
  const href = active?.getAttribute("href");
  let focused = href && fresh.querySelector(`[href="${CSS.escape(href)}"]`);
  const freshFolds = foldsOf(fresh);
  for (const [name, details] of foldsOf(region)) {
    const twin = freshFolds.get(name);
    if (twin) twin.open = details.open;
    if (twin && active?.parentElement === details) focused ??= twin.querySelector("summary");
  }
  region.replaceWith(fresh);
  if (focused) focused.focus({ preventScroll: true });
}

function showReachable(reachable) {
  const notice = document.getElementById("unreachable");
  if (notice.hidden === reachable) return;
  notice.textContent = reachable ? "" : "The site cannot be reached, so this page may be out of date. It keeps trying.";
  notice.hidden = reachable;
}

/** Returns the page as the site shows it now, or null. The next poll tries again. */
async function fetchPage() {
  try {
    const response = await fetchInBackground(location.href, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const html = await response.text();
    showReachable(response.status < 500);
    return response.ok && !response.redirected ? new DOMParser().parseFromString(html, "text/html") : null;
  } catch {
    showReachable(false);
    return null;
  }
}

async function refresh() {
  if (document.hidden || !regions(document).length) return;
  const page = await fetchPage();
  if (!page) return;
  const before = announcement();
  for (const region of regions(document)) {
    const fresh = page.getElementById(region.id);
    if (fresh && fingerprint(fresh) !== fingerprint(region)) replace(region, fresh);
  }
  setSiteTime(page.documentElement.dataset.siteTime);
  showTimes();
  if (announcement() !== before) document.getElementById("announcer").textContent = announcement();
}

setInterval(refresh, EVERY_MS);
document.addEventListener("visibilitychange", refresh);
