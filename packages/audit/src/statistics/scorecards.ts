import { byPosition, itemAt, Labels } from "@decguard/contracts/internal";
import {
  CALIBRATION,
  type Metric,
  POSITIVE_CALIBRATION,
  partsFor,
  Scorecard,
  type Scored,
  type Scoring,
  sumOf,
} from "@decguard/metrics/internal";
import { selectLabel } from "@decguard/policy/internal";
import type { CheckContext } from "../context/context.js";
import { forEachWeighted } from "./weights.js";

/** The golden run that an audit is part of. Its checks then measure exactly what the run's own metrics do. */
export interface AuditedRun {
  scoring: Scoring;
  confidenceLevel: number;
  /** The row of a case, by its position. */
  rowAt(position: number): Scored;
}

const CALIBRATION_BINS = 10;

/** A classifier's answers as rows of a scorecard. */
export class ScoredTable {
  readonly scoring: Scoring;
  /** In the order of their positions. */
  readonly labels: Labels;
  readonly rowAt: (position: number) => Scored;
  readonly #context: CheckContext;

  constructor(context: CheckContext, run: AuditedRun | undefined) {
    const { task, decisionType } = context;
    const levels = task === "multiclass" && !decisionType ? numberedLevels(context.labels) : undefined;
    const type = task === "binary" ? "noul" : (decisionType ?? (levels ? "score" : "choice"));
    this.#context = context;
    this.labels = new Labels(levels ?? context.labels);
    this.rowAt = run?.rowAt ?? rowScorer(context, this.labels);
    this.scoring = run?.scoring ?? {
      type,
      labels: context.labels.length,
      bins: CALIBRATION_BINS,
      confidenceThreshold: null,
      histograms: false,
    };
  }

  scorecard(rows: readonly number[], metrics: readonly Metric[]): Scorecard {
    const card = new Scorecard(this.scoring, partsFor(metrics, this.scoring));
    forEachWeighted(this.#context, rows, (row, weight) => card.add({ ...this.rowAt(row), weight }));
    return card;
  }

  /** The labels whose joint probability is held to the truth. With none, it is the confidence in the likeliest label. */
  get watchedLabels(): readonly string[] | undefined {
    const { task, labels, favourable, probabilities } = this.#context;
    if (!probabilities?.some((row) => row !== null)) return undefined;
    return task === "binary" ? labels.slice(0, 1) : favourable;
  }

  /** Whether a row has what calibration takes. */
  canCalibrate(row: number): boolean {
    const { expected, probabilities } = this.#context;
    if ((expected?.[row] ?? null) === null) return false;
    return Boolean(probabilities?.[row]) || this.rowAt(row).confidence !== undefined;
  }

  /** Errors on the two sides of one half cancel in the likeliest label's confidence, so a score is held as it is. */
  calibration(rows: readonly number[]): ReturnType<typeof CALIBRATION.create> {
    const watched = this.watchedLabels?.map((label) => this.labels.positionOf(label));
    const part = watched ? POSITIVE_CALIBRATION : CALIBRATION;
    const card = new Scorecard(this.scoring, [part]);
    forEachWeighted(this.#context, rows, (row, weight) => {
      const scored = this.rowAt(row);
      card.add({ ...(watched ? asYesOrNo(scored, watched) : asLikeliest(scored)), weight });
    });
    return card.tally(part);
  }
}

/** Whole numbers in a row are levels. Across a gap, only a decision can say how many levels lie between two labels. */
function numberedLevels(labels: readonly string[]): string[] | undefined {
  const levels = labels.toSorted((a, b) => Number(a) - Number(b));
  const lowest = Number(levels[0]);
  return Number.isInteger(lowest) && levels.every((level, step) => Number(level) === lowest + step)
    ? levels
    : undefined;
}

function asYesOrNo({ distribution, truth }: Scored, watched: readonly number[]): Scored {
  if (distribution === undefined || truth === undefined) return { selected: undefined };
  const chance = sumOf(watched.map((label) => itemAt(distribution, label)));
  return { selected: undefined, distribution: [chance, 1 - chance], truth: watched.includes(truth) ? 0 : 1 };
}

function asLikeliest(row: Scored): Scored {
  const { distribution, truth } = row;
  if (distribution === undefined || truth === undefined) return row;
  const selected = selectLabel(distribution);
  return { selected, confidence: itemAt(distribution, selected), correct: selected === truth };
}

function rowScorer(context: CheckContext, labels: Labels): (row: number) => Scored {
  const positionOf = (label: string | number | null = null) =>
    label === null ? undefined : labels.positionOf(`${label}`);
  return (row) => {
    const probabilities = context.probabilities?.[row];
    const distribution = probabilities ? byPosition(probabilities, labels.names) : undefined;
    const truth = positionOf(context.expected?.[row]);
    const selected = positionOf(context.predicted?.[row]);
    if (selected === undefined) return { selected, distribution, truth };
    const confidence = distribution ? itemAt(distribution, selected) : (context.confidences?.[row] ?? undefined);
    const score = context.scores?.[row] ?? undefined;
    const correct = truth === undefined ? undefined : truth === selected;
    return { selected, confidence, distribution, score, truth, correct };
  };
}
