import { isObject, itemAt, nameMatcher, quote } from "@decguard/contracts/internal/reading";
import { holds, SLACK } from "@decguard/metrics/internal";
import { readDistribution, selectLabel } from "@decguard/policy/internal";
import type { TallySettings } from "../settings.js";
import { BadRow, labelReader, OTHER_NAMES, readAmount, wrongType } from "./fields.js";
import { UNNAMED_ANSWER, type UnnamedAnswer } from "./unnamed-answer.js";

/** Ends the message for a log that has no distributions. */
export const PARTIAL_LOG_HINT = "for a log with only the selected label, set production.answers: label or confidence";

/** The fields that every record must have in a log without distributions. */
export const PARTIAL_FIELDS = { label: ["selected"], confidence: ["selected", "confidence"] } as const;

/** A sum that is further from 1 than this has another cause. */
const MOST_ROUNDING = 0.1;

type Row = Record<string, unknown> & { [UNNAMED_ANSWER]?: UnnamedAnswer[] };

interface Answer {
  distribution: number[] | undefined;
  selected: number;
  confidence: number | undefined;
}

/** Reads no more of a record's answer than `production.answers` says, so that all figures rest on the same records. */
export function answerReader(settings: TallySettings, isBaseline = false): (row: Row) => Answer {
  const { decision, probability_tolerance: tolerance, answers = "distribution" } = settings;
  const { labels } = decision;
  const mayBeCutElsewhere = isBaseline && decision.type === "noul";
  const readLabel = labelReader(labels);
  const matchLabel = nameMatcher(labels);

  function readProbabilities(value: unknown): number[] {
    if (value === undefined || value === null)
      throw new BadRow(`no probabilities; give one for each label, or, ${PARTIAL_LOG_HINT}; ${OTHER_NAMES}`);
    const distribution = readDistribution(value, labels, tolerance);
    if (typeof distribution !== "string") return distribution;
    if (!isObject(value)) throw new BadRow(distribution);
    // In a table that several decisions share, the labels of the others are there too, as nulls.
    const entries = Object.entries(value).filter(([key, p]) => p !== null || matchLabel(key) !== undefined);
    const respelled = Object.fromEntries(entries.map(([key, p]) => [matchLabel(key) ?? key, p]));
    if (Object.keys(respelled).length < entries.length) throw new BadRow(distribution);
    const again = readDistribution(respelled, labels, tolerance);
    if (typeof again !== "string") return again;
    const mayBeRounded = typeof readDistribution(respelled, labels, MOST_ROUNDING) !== "string";
    const advice = "; if they were rounded, raise evaluation.probability_tolerance";
    throw new BadRow(mayBeRounded ? again + advice : again);
  }

  function readSelected(row: Row, distribution: number[]): number {
    const due = selectLabel(distribution, decision.threshold);
    const selected = readLabel("selected", row.selected) ?? due;
    if (!mayBeCutElsewhere && !isCloseCall(settings, distribution, selected, due)) {
      throw contradiction(settings, distribution, selected, due);
    }
    const other = row[UNNAMED_ANSWER]?.find(({ label }) => !isCloseCall(settings, distribution, label, due));
    if (other) throw otherAnswer(other, labels, due);
    const confidence = readAmount("confidence", row.confidence);
    if (confidence === undefined) return selected;
    const p = itemAt(distribution, selected);
    if (Math.abs(confidence - p) > tolerance + SLACK) {
      const advice = "if it means something else, list confidence in production.ignore_fields";
      throw new BadRow(
        `confidence is ${confidence}, but the probability of ${quote(labels[selected])} is ${p}; ${advice}`,
      );
    }
    return selected;
  }

  function readWholeAnswer(row: Row): Answer {
    const distribution = readProbabilities(row.probabilities);
    const selected = readSelected(row, distribution);
    return { distribution, selected, confidence: distribution[selected] };
  }

  function readPartialAnswer(row: Row): Answer {
    const selected = readLabel("selected", row.selected);
    if (selected === undefined) {
      throw new BadRow(`no selected; with production.answers: ${answers}, every record needs it; ${OTHER_NAMES}`);
    }
    const confidence = answers === "label" ? undefined : readConfidence(row.confidence);
    return { distribution: undefined, selected, confidence };
  }

  return answers === "distribution" ? readWholeAnswer : readPartialAnswer;
}

function readConfidence(value: unknown): number {
  // Adding 0 turns -0, which JSON cannot hold, into 0.
  if (typeof value === "number" && value >= 0 && value <= 1) return value + 0;
  if (value !== undefined && value !== null) throw wrongType("confidence", value, "a number from 0 to 1");
  throw new BadRow("no confidence; for a log in which some records have none, set production.answers: label");
}

/**
 * A log may round its probabilities after the application has selected a label. So a record's `selected` may differ
 * from the label that is `due` by its probabilities, but only where the tolerance could have tipped it.
 */
function isCloseCall(
  { decision, probability_tolerance: tolerance }: TallySettings,
  distribution: readonly number[],
  selected: number,
  due: number,
): boolean {
  if (selected === due) return true;
  const gap =
    decision.threshold === undefined
      ? itemAt(distribution, due) - itemAt(distribution, selected)
      : Math.abs(itemAt(distribution, 0) - decision.threshold);
  return holds(gap, "<=", tolerance);
}

function contradiction({ decision }: TallySettings, distribution: readonly number[], selected: number, due: number) {
  const { type, labels, threshold } = decision;
  const given = `selected is ${quote(labels[selected])}`;
  if (threshold !== undefined) {
    const side = `${due === 0 ? "above" : "below"} the decision.threshold of ${threshold}`;
    return new BadRow(
      `${given}, but ${quote(labels[0])} has ${distribution[0]}, which is ${side}; set the one that the application used`,
    );
  }
  const advice = type === "noul" ? "; if the application does not cut at 0.5, set decision.threshold" : "";
  return new BadRow(
    `${given} with probability ${distribution[selected]}, but ${quote(labels[due])} has ${distribution[due]}${advice}`,
  );
}

function otherAnswer({ column, label }: UnnamedAnswer, labels: readonly string[], due: number): BadRow {
  const finding = `${column} is ${quote(labels[label])}, but the probabilities select ${quote(labels[due])}`;
  const ifAnswer = `if that is the answer given, set production.columns.selected: ${column}`;
  return new BadRow(`${finding}; ${ifAnswer}, and if not, list it in production.ignore_fields`);
}
