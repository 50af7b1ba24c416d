// A loaded replay: its words, and the beats that the wasm found in it.

export function loadMatch(wasm, bytes) {
  const text = decodeReplay(bytes);
  const timeline = wasm.load(text);
  const { names, aliases, holes, events, result } = parseExactly(text);
  const beats = timeline.beats.map((beat, index) => {
    const hole = holes[beat.hole - 1];
    const seat = hole?.seats[beat.slot];
    const shot = beat.kind === "test_verdict" ? seat.tests[beat.idx] : null;
    return { ...beat, index, seat, shot, event: events[index] };
  });
  return {
    names,
    aliases,
    holes,
    result,
    beats,
    plannedHoles: timeline.planned_holes,
    holeStarts: beats.filter((beat) => beat.marker === "hole"),
    killer: beats.find((beat) => beat.marker === "killer"),
  };
}

/** JSON as the replay wrote it, with a space after each comma. */
export function shownValue(value) {
  return JSON.stringify(value ?? null, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ", " : ""));
}

export const shownArguments = (args) => (Array.isArray(args) ? shownValue(args).slice(1, -1) : shownValue(args));

function decodeReplay(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("The file is not UTF-8 text. It is damaged, cut short, or not a cogolf replay.");
  }
}

// A reviver is slow, and needless if the holes come out again just as they were written.
function parseExactly(text) {
  const replay = JSON.parse(text);
  return text.includes(JSON.stringify(replay.holes)) ? replay : JSON.parse(text, keepDigits);
}

// A double would round an integer past 2^53, and show 1.0 as 1.
function keepDigits(_, value, written) {
  return typeof value === "number" && written && String(value) !== written.source ? JSON.rawJSON(written.source) : value;
}
