import { numberAt } from "../lists.js";
import type { Scoring } from "../scorecard/scored.js";
import { BucketedRanking, type BucketedRankingState } from "./bucketed-ranking.js";
import { ExactRanking, type Steps } from "./ranking.js";

export interface RankingsState {
  n: number;
  rankings: BucketedRankingState[];
}

/** Average precision needs fine buckets, and only a yes/no decision has it. Errors in an area mostly cancel. */
const mostBuckets = (rankings: number) => (rankings === 1 ? 16_384 : 2048);

/** With a positive and a negative label, one ranking says it all. */
export const rankedLabels = ({ type, labels }: Scoring) => (type === "noul" ? 1 : labels);

/** A ranking of each label against the rest. */
export class Rankings {
  n = 0;
  #exact: ExactRanking[] = [];
  #bucketed: BucketedRanking[] = [];

  constructor(labels: number, histograms: boolean) {
    if (histograms) this.#bucketed = Array.from({ length: labels }, () => new BucketedRanking(mostBuckets(labels)));
    else this.#exact = Array.from({ length: labels }, () => new ExactRanking());
  }

  static fromJSON({ n, rankings }: RankingsState): Rankings {
    const tally = new Rankings(0, true);
    tally.n = n;
    tally.#bucketed = rankings.map((state) => BucketedRanking.fromJSON(state, mostBuckets(rankings.length)));
    return tally;
  }

  add(distribution: readonly number[], truth: number, weight = 1): void {
    this.n += weight;
    let label = 0;
    for (const ranking of this.#byLabel) ranking.add(numberAt(distribution, label), label++ === truth, weight);
  }

  merge(other: Rankings): void {
    this.n += other.n;
    mergeEach(this.#exact, other.#exact);
    mergeEach(this.#bucketed, other.#bucketed);
  }

  /** One label at a time, so that only one label's steps are in memory. */
  *steps(): Iterable<Steps> {
    for (const ranking of this.#byLabel) yield ranking.steps();
  }

  toJSON(): RankingsState {
    if (this.#exact.length > 0) throw new RangeError("only buckets can be stored");
    return { n: this.n, rankings: this.#bucketed.map((ranking) => ranking.toJSON()) };
  }

  get #byLabel(): readonly (ExactRanking | BucketedRanking)[] {
    return this.#exact.length > 0 ? this.#exact : this.#bucketed;
  }
}

function mergeEach<Ranking extends { merge(other: Ranking): void }>(ours: Ranking[], theirs: Ranking[]): void {
  if (ours.length !== theirs.length) throw new RangeError(`cannot merge ${ours.length} rankings with ${theirs.length}`);
  for (const [label, ranking] of theirs.entries()) ours[label]?.merge(ranking);
}
