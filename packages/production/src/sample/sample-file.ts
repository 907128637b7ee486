import { fold, SAMPLE_WEIGHT, type SpreadsheetValue, spreadsheetCsv } from "@decguard/contracts/internal/reading";
import { namesIn } from "../records/field-names.js";
import type { Columns } from "../records/record.js";
import type { Pick } from "./picks.js";

const WEIGHT_DECIMALS = 4;

/** The names that mean something else in a file of outcomes. */
const RESERVED = ["id", "input", "outcome", "outcome_correct", "decision", SAMPLE_WEIGHT];

export interface SampleFileSettings {
  format: "csv" | "jsonl";
  segments: readonly string[];
  columns: Columns | undefined;
}

/** The file that people label. It does not hold the model's answer, which would sway them. */
export function sampleFile(picks: readonly Pick[], { format, segments, columns = {} }: SampleFileSettings): string {
  const { id, outcome, outcome_correct, decision } = columns;
  const taken = [...RESERVED, ...namesIn({ id, outcome, outcome_correct, decision })].map(fold);
  const shown = segments
    .map((key, position) => ({ key, position, name: taken.includes(fold(key)) ? `metadata.${key}` : key }))
    .filter(({ key }) => key !== "selected");

  const header = ["id", "input", ...shown.map(({ name }) => name), SAMPLE_WEIGHT, "outcome"];
  const rows = picks.map((pick) => [
    pick.id,
    pick.input ?? null,
    ...shown.map(({ position }) => pick.segments[position] ?? null),
    Number(pick.weight.toFixed(WEIGHT_DECIMALS)),
    null,
  ]);
  if (format === "csv") return spreadsheetCsv([header, ...rows.map((row) => row.map(asCell))]);
  const objects = rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
  return objects.map((object) => `${JSON.stringify(object)}\n`).join("");
}

function asCell(value: unknown): SpreadsheetValue {
  return value === null || typeof value === "string" || typeof value === "number" ? value : JSON.stringify(value);
}
