import type { AnswerForm } from "@decguard/contracts";
import { BadRow, type LabelReader, OTHER_NAMES, wrongType } from "./fields.js";

/** Ends the message for a log that has no distributions. */
export const PARTIAL_LOG_HINT = "for a log with only the selected label, set production.answers: label or confidence";

/** The fields that every record must have in a log without distributions. */
export const PARTIAL_FIELDS = { label: ["selected"], confidence: ["selected", "confidence"] } as const;

/** A record's answer in a log without distributions. More is not read, so that all figures rest on the same records. */
export function readPartialAnswer(row: Record<string, unknown>, answers: AnswerForm, readLabel: LabelReader) {
  const selected = readLabel("selected", row.selected);
  if (selected === undefined)
    throw new BadRow(`no selected; with production.answers: ${answers}, every record needs it; ${OTHER_NAMES}`);
  const confidence = answers === "label" ? undefined : readConfidence(row.confidence);
  return { distribution: undefined, selected, confidence };
}

function readConfidence(value: unknown): number {
  // Adding 0 turns -0, which JSON cannot hold, into 0.
  if (typeof value === "number" && value >= 0 && value <= 1) return value + 0;
  if (value !== undefined && value !== null) throw wrongType("confidence", value, "a number from 0 to 1");
  throw new BadRow("no confidence; for a log in which some records have none, set production.answers: label");
}
