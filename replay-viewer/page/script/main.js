// Finds the replay, and shows it or says why not.

import { linkedBeat, setting } from "./address.js";
import { wireControls } from "./controls.js";
import { byId, fillWith, safeText } from "./dom.js";
import { compileWasm, startWasm } from "./wasm.js";
import { reportError, reportLoading, reportReady } from "./host.js";
import { acceptFiles } from "./local-files.js";
import { loadMatch } from "./match.js";
import { Viewer } from "./viewer.js";
import { fetchReplay, readReplay } from "./source.js";

const compiling = compileWasm();
let onScreen = null;
let shownAddress;
let attempts = 0;

function showNotice(title, text, { offerFile }) {
  onScreen?.close();
  onScreen = null;
  byId("match").hidden = true;
  byId("notice").hidden = false;
  byId("choose").hidden = !offerFile;
  fillWith(byId("notice-title"), title);
  fillWith(byId("notice-text"), text);
}

async function showReplay(reading, { beat, linkable }) {
  const attempt = ++attempts;
  reportLoading();
  showNotice("Loading the replay…", "", { offerFile: false });
  try {
    const [bytes, wasm] = await Promise.all([reading, compiling.then(startWasm)]);
    if (attempt !== attempts) return; // Another replay was asked for meanwhile.
    const match = loadMatch(wasm, bytes);
    byId("notice").hidden = true;
    byId("match").hidden = false;
    document.title = safeText(`${match.names.join(" vs ")} · Cogolf`);
    const spoilers = setting("spoilers") !== "off";
    const motion = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    onScreen = new Viewer(wasm, match, { beat, spoilers, motion, linkable });
    reportReady();
  } catch (error) {
    if (attempt !== attempts) return;
    showNotice("This replay cannot be shown", error.message, { offerFile: true });
    reportError(error.message);
  }
}

function followAddress() {
  const address = setting("replay");
  if (onScreen && address === shownAddress) return onScreen.goTo(linkedBeat() ?? 0);
  shownAddress = address;
  if (address) return showReplay(fetchReplay(address), { beat: linkedBeat(), linkable: true });
  attempts++;
  reportLoading();
  showNotice("Watch a cogolf match", "Drop a replay file here, or add #replay=URL to the address.", { offerFile: true });
  reportError("No replay was given.");
}

followAddress();
addEventListener("hashchange", followAddress);
wireControls(() => onScreen);
acceptFiles((file) => {
  shownAddress = undefined;
  showReplay(readReplay(file.stream()), { beat: null, linkable: false });
});
