// Requests and reloads that a script starts by itself. They must not disturb what the reader does.

let departure = null; // The latest event by which the reader began to leave this page.
for (const type of ["submit", "beforeunload"]) addEventListener(type, (event) => (departure = event));
addEventListener("pageshow", ({ persisted }) => persisted && (departure = null));

/** Like `fetch`, but the site keeps its messages for the next page that the reader opens. */
export function fetchInBackground(url, { headers, ...options } = {}) {
  return fetch(url, { cache: "no-store", ...options, headers: { ...headers, "X-Background": "1" } });
}

/** Returns this page as the site shows it now, or null if the page is hidden or the site gives no answer. */
export async function fetchThisPage() {
  if (document.hidden) return null;
  try {
    const response = await fetchInBackground(location.href);
    return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  } catch {
    return null;
  }
}

/** Reloads the page, unless that would cancel a form or a link that is still loading. */
export function reloadUnlessLeaving() {
  if (!departure || departure.defaultPrevented) location.reload();
}
