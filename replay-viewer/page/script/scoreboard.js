// Who plays, and the score so far.

import { byId, el, fillWith, safeText } from "./dom.js";
import { chip, playerName, signed } from "./words.js";

export function showScoreboard(match, state) {
  const [left, right] = state.sides.map((side, slot) => {
    const name = playerName(match, slot);
    name.title = safeText(String(match.names[slot]));
    const panel = el(
      `div.side.seat-${slot}`,
      el("div.who", name, el("small", el("bdi", match.aliases[slot]), side.fallback && chip("fallback"))),
      el("b.score", signed(state.scores[slot])),
    );
    Object.assign(panel.dataset, { bricks: side.bricks, score: state.scores[slot] });
    return panel;
  });
  const hole = el("div.hole-count", el("small", "Hole"), el("b", state.hole), el("small", `of ${match.plannedHoles}`));
  fillWith(byId("scoreboard"), left, hole, right);
}
