// Shows the re-runs as they arrive, and opens the workspace after the last.
import { fetchThisPage, reloadUnlessLeaving } from "../site/polling.js";

const EVERY_MS = 2000;

async function poll() {
  const page = await fetchThisPage();
  const [shown, fresh] = [document, page].map((each) => each?.getElementById("arrivals"));
  if (page && !fresh) {
    reloadUnlessLeaving();
  } else if (fresh && fresh.innerHTML !== shown.innerHTML) {
    shown.replaceWith(fresh);
    document.getElementById("announcer").textContent = document.getElementById("arrived").textContent;
  }
  setTimeout(poll, EVERY_MS);
}

setTimeout(poll, EVERY_MS);
