// One replay on screen. Every change, by the clock or by the spectator, goes through here.

import { linkTo } from "./address.js";
import { showCaption } from "./caption.js";
import { byId } from "./dom.js";
import { showEndCard } from "./end-card.js";
import { reportSpoilers } from "./host.js";
import { Pane } from "./pane.js";
import { Player, SPEEDS } from "./player.js";
import { showScoreboard } from "./scoreboard.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

export class Viewer {
  /** A `beat` of null plays from the start. Any other waits on that beat. */
  constructor(wasm, match, { beat, spoilers, motion, linkable }) {
    Object.assign(this, { wasm, match, spoilers });
    this.stage = new Stage(wasm, match);
    this.timeline = new Timeline(match);
    this.pane = new Pane(match);
    this.player = new Player(match.beats, {
      onBeat: () => this.#showBeat(),
      onFrame: (progress, seconds) => this.stage.draw(progress, seconds),
    });
    byId("link").hidden = !linkable;
    this.player.motion = motion;
    this.player.playing = beat === null;
    this.player.seek(beat ?? 0, { animate: beat === null });
    requestAnimationFrame(() => setTimeout(() => byId("match").classList.remove("opening")));
  }

  close() {
    this.player.close();
    this.stage.close();
  }

  goTo(beat, options) {
    this.player.pause();
    this.player.seek(beat, options);
  }

  step(beats) {
    const animate = beats === 1 && this.player.beat < this.player.last;
    this.goTo(this.player.beat + beats, { animate });
  }

  stepHole(direction) {
    const starts = this.match.holeStarts.map((beat) => beat.index);
    const { beat, last } = this.player;
    this.goTo(direction > 0 ? (starts.find((start) => start > beat) ?? last) : (starts.findLast((start) => start < beat) ?? 0));
  }

  togglePlay() {
    const { player } = this;
    if (player.playing) player.pause();
    else player.play();
    if (player.playing && player.beat === player.last) player.seek(0, { animate: true });
    this.#showControls();
  }

  setSpeed(speed) {
    this.player.speed = speed;
    this.#showControls();
  }

  stepSpeed(direction) {
    this.setSpeed(SPEEDS[SPEEDS.indexOf(this.player.speed) + direction] ?? this.player.speed);
  }

  toggleSpoilers() {
    this.spoilers = !this.spoilers;
    reportSpoilers(this.spoilers);
    this.#showBeat();
  }

  toggleMotion() {
    this.player.motion = !this.player.motion;
    this.player.seek(this.player.beat);
  }

  #showBeat() {
    const { match, spoilers } = this;
    const beat = match.beats[this.player.beat];
    const state = this.wasm.seek(beat.index);
    document.documentElement.dataset.beat = beat.index;
    this.stage.describe(state);
    showScoreboard(match, state);
    showCaption(match, beat, state);
    showEndCard(match, state);
    this.timeline.show(beat.index, state, spoilers);
    this.pane.show(beat, state, spoilers);
    this.#showControls();
    this.timeline.bringIntoView(beat.index);
  }

  #showControls() {
    const { playing, speed, motion, beat, last } = this.player;
    byId("play").ariaLabel = playing ? "Pause" : "Play";
    byId("speed").value = speed;
    byId("position").textContent = `Beat ${beat} of ${last}`;
    byId("spoilers").ariaPressed = this.spoilers;
    byId("motion").ariaPressed = motion;
    byId("link").href = linkTo(beat, this.spoilers);
    byId("link").textContent = "Link";
    byId("match").classList.toggle("still", !motion);
    // During play a screen reader could not keep up.
    byId("caption").ariaLive = playing ? "off" : "polite";
  }
}
