import { inertLine } from "@decguard/views/internal/inert";

/** A heading with aligned rows below it, for the commands that make no document. */
export function fieldLines(heading: string, rows: readonly string[][]): string {
  const widthOf = (column: number) => Math.max(...rows.flatMap((row) => row[column]?.length ?? []));
  const lines = rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widthOf(column))).join("  ")}`);
  return [heading, ...lines].map((line) => `${inertLine(line.trimEnd())}\n`).join("");
}
