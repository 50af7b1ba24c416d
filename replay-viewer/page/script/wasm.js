// One instance of the wasm, holding one replay: see wasm/main.zig.

import { canvasImports } from "./canvas.js";

export async function compileWasm() {
  // Not compileStreaming, which a static host's wrong media type would break.
  const response = await fetch("viewer.wasm");
  if (!response.ok) throw new Error(`The viewer's own viewer.wasm is missing: HTTP ${response.status}.`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export async function startWasm(compiled) {
  const surface = { context: null };
  const decoder = new TextDecoder();
  const bytesAt = (pointer, length) => new Uint8Array(wasm.memory.buffer, pointer, length);
  const textAt = (pointer, length) => decoder.decode(bytesAt(pointer, length));
  let answer;
  const { exports: wasm } = await WebAssembly.instantiate(compiled, {
    page: { answer: (pointer, length) => (answer = JSON.parse(textAt(pointer, length))) },
    canvas: canvasImports(surface, textAt),
  });

  function ask(question, text) {
    const input = new TextEncoder().encode(text);
    const inbox = wasm.reserve(input.length);
    if (input.length) bytesAt(inbox, input.length).set(input); // An empty inbox has no valid address.
    question();
    if (answer.refused) throw new Error(answer.refused);
    return answer;
  }

  return {
    load: (text) => ask(wasm.load, text),
    seek: (beat) => ask(wasm.command, `b:${beat}`),
    drawLandscape(context) {
      surface.context = context;
      wasm.drawLandscape();
    },
    drawBeat(context, progress, seconds) {
      surface.context = context;
      return wasm.drawBeat(progress, seconds);
    },
  };
}
