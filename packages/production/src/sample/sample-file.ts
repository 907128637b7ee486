import { fold, SAMPLE_WEIGHT, type SpreadsheetValue, spreadsheetCsv } from "@decguard/contracts/internal/reading";
import { namesIn } from "../records/field-names.js";
import type { Columns } from "../records/record.js";
import type { PickedRecord } from "./picks.js";

const WEIGHT_DECIMALS = 4;

/** The names that mean something else in a file of outcomes. */
const RESERVED = ["id", "input", "outcome", "outcome_correct", "decision", SAMPLE_WEIGHT];

export interface SampleFileSettings {
  format: "csv" | "jsonl";
  segments: readonly string[];
  columns: Columns | undefined;
}

/** The segment keys that the file shows, each with its place among the contract's and the name of its column. */
function shownSegments({ segments, columns = {} }: SampleFileSettings) {
  const { id, outcome, outcome_correct, decision } = columns;
  const taken = [...RESERVED, ...namesIn({ id, outcome, outcome_correct, decision })].map(fold);
  return segments
    .map((key, position) => ({ key, position, name: taken.includes(fold(key)) ? `metadata.${key}` : key }))
    .filter(({ key }) => key !== "selected");
}

/** The file that people label. It does not hold the model's answer, which would sway them. */
export function sampleFile(picks: readonly PickedRecord[], settings: SampleFileSettings): string {
  const shown = shownSegments(settings);
  const header = ["id", "input", ...shown.map(({ name }) => name), SAMPLE_WEIGHT, "outcome"];
  const rows = picks.map((pick) => [
    pick.id,
    pick.input ?? null,
    ...shown.map(({ position }) => pick.segments[position] ?? null),
    Number(pick.weight.toFixed(WEIGHT_DECIMALS)),
    null,
  ]);
  if (settings.format === "csv") return spreadsheetCsv([header, ...rows.map((row) => row.map(asCell))]);
  const objects = rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
  return objects.map((object) => `${JSON.stringify(object)}\n`).join("");
}

/** Tells a sample that nobody has written in. People label and take notes in columns of their own too, anywhere. */
export function unlabelledSample(settings: SampleFileSettings) {
  const filled = ["id", "input", ...shownSegments(settings).map(({ name }) => name), SAMPLE_WEIGHT];
  return {
    known: [...filled, "outcome"],
    isUntouched: (fields: Record<string, unknown>) =>
      SAMPLE_WEIGHT in fields &&
      Object.entries(fields).every(([name, value]) => filled.includes(name) || value === null || value === ""),
  };
}

function asCell(value: unknown): SpreadsheetValue {
  return value === null || typeof value === "string" || typeof value === "number" ? value : JSON.stringify(value);
}
