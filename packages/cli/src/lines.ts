import { inertLine, shellWord } from "@decguard/views/internal/inert";

/** Lines for a terminal. A message can hold a user's text or a plugin's. */
export function inertLines(text: string): string {
  return `${text.split("\n").map(inertLine).join("\n")}\n`;
}

/** A heading with aligned rows below it, for the commands that make no document. */
export function fieldLines(heading: string, rows: readonly string[][]): string {
  const widthOf = (column: number) => Math.max(...rows.flatMap((row) => row[column]?.length ?? []));
  const lines = rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widthOf(column))).join("  ")}`);
  return [heading, ...lines].map((line) => `${inertLine(line.trimEnd())}\n`).join("");
}

/** A command to suggest, which a shell takes as it stands. */
export function decguardCommand(words: readonly string[]): string {
  return ["decguard", ...words].map(shellWord).join(" ");
}
