// The two canvases, kept sharp and centred whatever their size.

import { byId, fillWith, withCode } from "./dom.js";

const SCENE = { width: 960, height: 540 };
// In step with `lands` in wasm/scene/shot.zig.
const DART_LANDS = 0.6;

export class Stage {
  #element = byId("stage");
  #landscape = byId("landscape").getContext("2d", { alpha: false });
  #action = byId("action").getContext("2d");
  #observer = new ResizeObserver(() => this.#fit() && this.draw(...this.#instant));
  #instant = [1, 0];
  #fitted = "";

  constructor(wasm, match) {
    this.wasm = wasm;
    this.match = match;
    this.#observer.observe(this.#element);
  }

  close() {
    this.#observer.disconnect();
  }

  describe(state) {
    const start = this.match.holeStarts[state.hole - 1]?.event;
    fillWith(byId("scroll-title"), start?.title);
    fillWith(byId("scroll-head"), withCode(start?.prompt_head));
    const [left, right] = state.sides.map((side) => side.bricks);
    this.#action.canvas.ariaLabel = `The course. Bricks standing: ${left} on the left, ${right} on the right.`;
  }

  /** Says whether the size has changed, which clears the canvases. */
  #fit() {
    const density = Math.min(devicePixelRatio, 2);
    const width = Math.round(this.#element.clientWidth * density);
    const height = Math.round(this.#element.clientHeight * density);
    if (this.#fitted === `${width} ${height}`) return false;
    this.#fitted = `${width} ${height}`;
    const zoom = Math.min(width / SCENE.width, height / SCENE.height);
    for (const context of [this.#landscape, this.#action]) {
      Object.assign(context.canvas, { width, height });
      Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center" });
      context.setTransform(zoom, 0, 0, zoom, (width - SCENE.width * zoom) / 2, (height - SCENE.height * zoom) / 2);
    }
    this.wasm.drawLandscape(this.#landscape);
    return true;
  }

  draw(progress, seconds) {
    this.#instant = [progress, seconds];
    if (!this.#fitted) this.#fit();
    const context = this.#action;
    context.save();
    context.resetTransform();
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    context.restore();
    byId("scroll").style.setProperty("--open", this.wasm.drawBeat(context, progress, seconds));
    byId("match").classList.toggle("in-flight", progress < DART_LANDS);
  }
}
