// Saves the draft as it changes. What the site has not taken yet is also kept in this tab's
// storage, so it outlives a reload, a sign-out and a refusal.
import { fetchInBackground } from "../site/polling.js";

const PAUSE_MS = 600;
const RETRY_MS = 5000;
const SIGNED_OUT = "You are signed out, so this is not saved yet. Sign in again in another tab; your text stays here.";
const UNREACHABLE = "The site does not answer, so this is not saved yet. Your text stays here, and saving goes on by itself.";

const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

export class Saver {
  #timer;
  #queue = Promise.resolve();
  #unsaved = null;
  #unanswered = null; // Sent, and perhaps saved. It goes again first, to learn the version.

  /** `report(state, message)` hears of "saving", "saved", "failed" and "stale". */
  constructor({ url, storageKey, version, report }) {
    Object.assign(this, { url, storageKey, version, report });
  }

  get isSaved() {
    return this.#unsaved === null;
  }

  /** What an earlier visit in this tab could not save, if anything. */
  recover() {
    const kept = JSON.parse(sessionStorage.getItem(this.storageKey));
    if (!kept) return null;
    this.version = kept.version;
    this.#unanswered = kept.unanswered ? JSON.stringify(kept.unanswered) : null;
    this.changed(kept.ballot);
    return kept.ballot;
  }

  changed(ballot) {
    this.#unsaved = JSON.stringify(ballot, wellFormed);
    this.#keep();
    this.report("saving");
    this.#saveIn(PAUSE_MS);
  }

  /** Resolves when the site has answered. Saves go one at a time, as each needs the last one's version. */
  flush() {
    clearTimeout(this.#timer);
    return (this.#queue = this.#queue.then(() => this.#save()));
  }

  async fetchSaved() {
    const response = await fetchInBackground(this.url, { redirect: "manual" }).catch(() => null);
    return response?.ok ? response.json() : null;
  }

  /** Gives up this page's changes for the site's draft. */
  adopt({ version }) {
    this.version = version;
    this.#unsaved = this.#unanswered = null;
    this.#keep();
    this.report("saved");
  }

  #saveIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  #keep() {
    const kept = `{"version": ${this.version}, "ballot": ${this.#unsaved}, "unanswered": ${this.#unanswered}}`;
    try {
      if (this.isSaved) sessionStorage.removeItem(this.storageKey);
      else sessionStorage.setItem(this.storageKey, kept);
    } catch {
      // Storage is full. The page still holds the text.
    }
  }

  async #save() {
    if (this.isSaved) return;
    const sent = (this.#unanswered ??= this.#unsaved);
    const isLatest = sent === this.#unsaved;
    this.#keep();
    const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
    const { own_order, ...ballot } = JSON.parse(sent);
    const body = JSON.stringify({ version: this.version, ballot, own_order });
    const response = await fetchInBackground(this.url, { method: "PUT", headers, body, redirect: "manual" }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (answer) this.#unanswered = null;
    if (!answer) {
      const signedOut = response?.type === "opaqueredirect" || response?.status === 403;
      this.report("failed", signedOut ? SIGNED_OUT : UNREACHABLE);
      this.#saveIn(RETRY_MS);
    } else if (!response.ok) {
      this.report(answer.code === "stale_draft" ? "stale" : "failed", `${answer.detail} ${answer.remedy ?? ""}`);
    } else {
      this.version = answer.version;
      if (this.#unsaved === sent) this.#unsaved = null;
      this.#keep();
      if (this.isSaved) this.report("saved");
    }
    if (answer && !isLatest) await this.#save();
  }
}
