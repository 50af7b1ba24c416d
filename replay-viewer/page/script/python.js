// Colours a Python program. It only splits text, so a wrong guess costs a colour and no more.

import { el, safeText } from "./dom.js";

const KEYWORDS =
  "and|as|assert|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|" +
  "nonlocal|not|or|pass|raise|return|try|while|with|yield";
const TOKENS = new RegExp(
  [
    String.raw`(?<comment>#.*)`,
    String.raw`(?<string>"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,
    String.raw`(?<keyword>\b(?:${KEYWORDS})\b)`,
    String.raw`(?<constant>\b(?:True|False|None|\d[\w.]*))`,
  ].join("|"),
  "g",
);

export function highlighted(program) {
  const source = safeText(String(program));
  const pieces = [];
  let done = 0;
  for (const { 0: token, index, groups } of source.matchAll(TOKENS)) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    pieces.push(source.slice(done, index), el(`span.${kind}`, token));
    done = index + token.length;
  }
  return el("pre", pieces, source.slice(done));
}
