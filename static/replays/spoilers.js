// The reader's choice about spoilers. It is a cookie, so that the site leaves the scores out of the page.

const YEAR_SECONDS = 365 * 24 * 3600;

export function rememberSpoilers(shown) {
  document.cookie = `spoilers=${shown ? "on" : "off"}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

for (const button of document.querySelectorAll("[data-spoilers]")) {
  button.onclick = () => {
    rememberSpoilers(button.dataset.spoilers === "on");
    location.reload();
  };
}
