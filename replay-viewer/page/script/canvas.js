// The canvas functions that the wasm imports: see wasm/scene/canvas.zig.

const cssColour = (rgba) => `#${(rgba >>> 0).toString(16).padStart(8, "0")}`;

/** `surface.context` is the canvas being drawn on, and `textAt` reads the wasm's memory. */
export function canvasImports(surface, textAt) {
  const fillAs = (style) => {
    surface.context.fillStyle = style;
    surface.context.fill();
  };
  const blend = (gradient, from, to) => {
    gradient.addColorStop(0, cssColour(from));
    gradient.addColorStop(1, cssColour(to));
    return gradient;
  };
  const passedOn = ["save", "restore", "translate", "rotate", "scale", "beginPath", "clip", "roundRect"];
  return {
    ...Object.fromEntries(passedOn.map((name) => [name, (...args) => surface.context[name](...args)])),
    lineTo: (x, y) => surface.context.lineTo(x, y), // Most of all calls, so it has no detour.
    fade: (opacity) => (surface.context.globalAlpha *= opacity),
    ellipse: (x, y, radiusX, radiusY) => surface.context.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI),
    fill: (colour) => fillAs(cssColour(colour)),
    fillDownwards: (top, bottom, from, to) => fillAs(blend(surface.context.createLinearGradient(0, top, 0, bottom), from, to)),
    glow(x, y, radius, colour) {
      const { context } = surface;
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      fillAs(blend(context.createRadialGradient(x, y, 0, x, y, radius), colour, colour & ~0xff));
    },
    stroke(colour, width) {
      const { context } = surface;
      context.strokeStyle = cssColour(colour);
      context.lineWidth = width;
      context.stroke();
    },
    fillText(pointer, length, x, y, size, width, colour) {
      const { context } = surface;
      context.font = `800 ${size}px system-ui, sans-serif`;
      context.fillStyle = cssColour(colour);
      context.fillText(textAt(pointer, length), x, y + 0.36 * size, width);
    },
  };
}
