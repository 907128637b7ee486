import { ExactSum } from "../exact-sum.js";
import { numberAt } from "../number-at.js";
import type { Part } from "../scorecard/scorecard.js";
import { POSITIVE } from "../scorecard/scored.js";
import { RocTally } from "../tallies/roc.js";
import type { Measure } from "./measure.js";

/** How each label's probability ranks its own cases against the rest. With two labels, one ranking says it all. */
export class Rankings {
  readonly byLabel: RocTally[];
  n = 0;

  constructor(labels: number) {
    this.byLabel = Array.from({ length: labels }, () => new RocTally());
  }

  add(distribution: readonly number[], truth: number): void {
    this.n++;
    this.byLabel.forEach((tally, label) => void tally.add(numberAt(distribution, label), label === truth));
  }

  merge(other: Rankings): void {
    this.n += other.n;
    for (const [label, tally] of other.byLabel.entries()) this.byLabel[label]?.merge(tally);
  }
}

const RANKING: Part<Rankings> = {
  costly: true,
  create: ({ type, labels }) => new Rankings(type === "noul" ? 1 : labels),
  add(tally, { distribution, truth }) {
    if (distribution !== undefined && truth !== undefined) tally.add(distribution, truth);
  },
};

export const rocAuc: Measure<Rankings> = {
  part: RANKING,
  value({ byLabel }) {
    const areas = byLabel.flatMap((tally) => tally.auc ?? []);
    const sum = new ExactSum();
    for (const area of areas) sum.add(area);
    return areas.length === 0 ? null : sum.value / areas.length;
  },
  rows: ({ n }) => n,
  interval: ({ byLabel }, level) => byLabel[POSITIVE]?.interval(level) ?? null,
};
