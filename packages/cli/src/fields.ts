import { inertLine } from "@decguard/reports/internal/inert";

/** A heading with aligned rows below it, for the commands that make no document. */
export function fieldLines(heading: string, rows: readonly string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const lines = rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")}`);
  return [heading, ...lines].map((line) => `${inertLine(line.trimEnd())}\n`).join("");
}
