// The game's terms, as a spectator reads them.

import { el } from "./dom.js";

export const ILLEGAL_BECAUSE = {
  not_json: "its arguments are not a JSON array",
  arity: "it has the wrong number of arguments",
  oversize: "it is too large",
  ref_timeout: "the reference ran out of time on it",
  ref_error: "the reference refuses these arguments",
  ref_mismatch: "the reference gives another answer",
  duplicate: "it repeats an earlier test",
};

export const FALLBACK_BECAUSE = {
  timeout: "answered too late",
  malformed: "sent a malformed answer",
  oversize: "sent too large an answer",
  disconnected: "was disconnected",
  host_error: "met an error on the host",
};

export const signed = (score) => (score > 0 ? `+${score}` : score < 0 ? `−${-score}` : "0");

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const explained = (reasons, key) => (Object.hasOwn(reasons, key) ? reasons[key] : key);

export const playerName = (match, slot) => el(`bdi.player.seat-${slot}`, match.names[slot]);

export const chip = (kind) => el(`span.chip.${kind}`, kind.toUpperCase());
