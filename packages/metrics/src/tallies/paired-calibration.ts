import { ExactSum } from "../exact-sum.js";
import { skewedBootstrapInterval } from "../intervals/bootstrap.js";
import { around, type Interval } from "../intervals/interval.js";
import { ratio } from "../intervals/rates.js";
import { addAt, numberAt } from "../lists.js";
import { binOf, CalibrationTally, type Outcome } from "./calibration.js";

/** One run's half of a cell: its bin, and Σ (correct − confidence) over the cell's cases. */
interface Half {
  bin: number;
  gap: ExactSum;
}

/** The change in ECE between two runs on the same cases. A cell holds the cases alike in both bins and both outcomes. */
export class PairedCalibration {
  readonly #bins: number;
  readonly #baseline: CalibrationTally;
  readonly #candidate: CalibrationTally;
  readonly #cells = new Map<number, { count: number; baseline: Half; candidate: Half }>();

  constructor(bins: number) {
    this.#bins = bins;
    this.#baseline = new CalibrationTally(bins);
    this.#candidate = new CalibrationTally(bins);
  }

  add(baseline: Outcome, candidate: Outcome, weight = 1): void {
    this.#baseline.add(baseline.confidence, baseline.correct, weight);
    this.#candidate.add(candidate.confidence, candidate.correct, weight);
    const from = binOf(baseline.confidence, this.#bins);
    const to = binOf(candidate.confidence, this.#bins);
    const key = 4 * (from * this.#bins + to) + 2 * Number(baseline.correct) + Number(candidate.correct);
    let cell = this.#cells.get(key);
    if (!cell) {
      cell = { count: 0, baseline: { bin: from, gap: new ExactSum() }, candidate: { bin: to, gap: new ExactSum() } };
      this.#cells.set(key, cell);
    }
    cell.count += weight;
    cell.baseline.gap.add(weight * gapOf(baseline));
    cell.candidate.gap.add(weight * gapOf(candidate));
  }

  interval(confidenceLevel: number): Interval | null {
    const cells = [...this.#cells].sort(([a], [b]) => a - b).map(([, cell]) => cell);
    const counts = cells.map(({ count }) => count);
    const gapsByBin = (side: "baseline" | "candidate") => {
      const halves = cells.map((cell) => ({ bin: cell[side].bin, gap: cell[side].gap.dividedBy(cell.count) }));
      return (weights: readonly number[]) => {
        const gaps = new Array<number>(this.#bins).fill(0);
        halves.forEach(({ bin, gap }, cell) => {
          addAt(gaps, bin, gap * numberAt(weights, cell));
        });
        return gaps;
      };
    };
    const before = gapsByBin("baseline");
    const after = gapsByBin("candidate");
    const statistic = (weights: readonly number[]) =>
      ratio(size(after(weights)) - size(before(weights)), size(weights));
    const sampled = skewedBootstrapInterval({ counts, statistic, range: [-1, 1], room: [1, 1] }, confidenceLevel);
    if (!sampled) return null;
    const baseline = errorOf(this.#baseline);
    const candidate = errorOf(this.#candidate);

    // Noise inflates each run's ECE by up to its floor. The two inflations cancel as far as the runs' gaps agree.
    const baselineGaps = before(counts);
    const unshared = (2 * size(after(counts).map((gap, bin) => gap - numberAt(baselineGaps, bin)))) / size(counts);
    const change = candidate.ece - baseline.ece;
    const below = change - sampled[0] + Math.min(candidate.floor, unshared);
    const above = sampled[1] - change + Math.min(baseline.floor, unshared);
    return around(change, below, above, [-1, 1]);
  }
}

function errorOf({ ece, eceFloor }: CalibrationTally): { ece: number; floor: number } {
  if (ece === null || eceFloor === null) throw new RangeError("a run with no case has no calibration error");
  return { ece, floor: eceFloor };
}

function gapOf({ confidence, correct }: Outcome): number {
  return Number(correct) - Math.min(confidence, 1);
}

function size(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + Math.abs(value), 0);
}
