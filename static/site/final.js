// A preview is the answer to a form, so going Back to it would show the browser's own error page.
// As the reader leaves it, its place in the history goes to the page that the form came from.

const form = document.querySelector("[data-came-from]");
form.addEventListener("submit", () => history.replaceState(null, "", form.dataset.cameFrom));
