// The draft in memory. `data` has the shape of ballot.json, and `own_order` besides.

const PARTS = ["steps", "observed", "expected"];
export const blankDefect = () => ({ steps: "", observed: "", expected: "" });
export const isWritten = (defect) => PARTS.some((part) => defect[part].trim());
export const lineName = ({ path, line, removed }) => `${path}, ${removed ? "removed " : ""}line ${line}`;

export class Ballot {
  constructor(data, outcomes, weights) {
    this.outcomes = outcomes;
    this.weights = weights;
    this.load(data);
  }

  load(data) {
    this.data = data;
    const known = new Map(data.ranking.map((entry) => [entry.label, entry]));
    for (const label of Object.keys(this.outcomes).filter((each) => this.passed(each) && !known.has(each))) {
      known.set(label, { label, scores: [], works: "", defects: [], nothing_to_fix: false, flagged: false });
    }
    data.ranking = [...known.values()];
    for (const entry of data.ranking) entry.scores = this.weights.map((_, index) => entry.scores[index] ?? null);
    // Scoring leaves the judge's own order alone. One from ballot.json is known by its points.
    const totals = this.ranked.map((entry) => this.total(entry));
    data.own_order ||= totals.some((total, index) => total > totals[index - 1]);
  }

  passed(label) {
    return this.outcomes[label] === "pass";
  }

  entry(label) {
    return this.data.ranking.find((entry) => entry.label === label);
  }

  leftOut(label) {
    return this.data.left_out.find((item) => item.label === label);
  }

  /** An entry that is left out, or no longer passes, stays in `data` so that its notes are kept. */
  get ranked() {
    return this.data.ranking.filter(({ label }) => this.passed(label) && !this.leftOut(label));
  }

  total(entry) {
    return entry.scores.reduce((sum, score, index) => sum + (score ?? 0) * this.weights[index], 0);
  }

  /** Returns whether an entry looks complete. This is only a hint: the site decides at the review. */
  isDone(label) {
    if (!this.passed(label)) return true;
    if (this.leftOut(label)) return Boolean(this.leftOut(label).reason.trim());
    const { scores, works, defects, nothing_to_fix } = this.entry(label);
    const written = defects.filter(isWritten);
    const complete = written.every((defect) => PARTS.every((part) => defect[part].trim()));
    return scores.every(Boolean) && Boolean(works.trim()) && complete && nothing_to_fix === !written.length;
  }

  setLeftOut(label, reason) {
    this.data.left_out = this.data.left_out.filter((item) => item.label !== label);
    if (reason !== null) this.data.left_out.push({ label, reason });
  }

  followPoints() {
    if (!this.data.own_order) this.data.ranking.sort((one, other) => this.total(other) - this.total(one));
  }

  move(label, by) {
    const { ranked, data } = this;
    const entry = this.entry(label);
    const neighbour = ranked[ranked.indexOf(entry) + by];
    if (!neighbour) return;
    const [from, to] = [entry, neighbour].map((each) => data.ranking.indexOf(each));
    [data.ranking[from], data.ranking[to]] = [neighbour, entry];
    data.own_order = true;
  }
}
