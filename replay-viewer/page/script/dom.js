// Building elements. Strings only ever become text, so a replay cannot add markup.

const LONGEST_TEXT = 20000;
// Controls, and the marks that would reorder the text around them.
const UNSEEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

export const byId = (id) => document.getElementById(id);

export function safeText(text) {
  const kept = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
  return kept.replace(UNSEEN, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** `selector` is a tag and its classes, as in "p.note". Children that are false or null are left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fillWith(element, ...children);
}

export function fillWith(element, ...children) {
  const shown = children.flat().filter((child) => child !== false && child != null);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : safeText(String(child)))));
  return element;
}

/** Prompts put names and values between backticks. */
export function withCode(text) {
  const pieces = safeText(String(text ?? "")).split(/`([^`\n]+)`/);
  return pieces.map((piece, index) => (index % 2 ? el("code", piece) : piece));
}

export function labelled(element, label) {
  element.title = element.ariaLabel = safeText(label);
  return element;
}

/** A click on it seeks to the beat. */
export function seeking(button, beat) {
  button.dataset.seek = beat;
  return button;
}
