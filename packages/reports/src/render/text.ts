import { inertLine, printable, shorten } from "../inert.js";
import type { Block, Outline } from "./outline.js";

const STYLES = { bold: 1, dim: 2, fail: 31, pass: 32, warn: 33, partial: 36, skipped: 2 };
const MARKS = { pass: "pass", warn: "WARN", fail: "FAIL", skipped: "skip" };
const WIDEST_COLUMN = 44;

/** A piece of a line. Escapes are added only after its text has been made inert. */
type Span = string | [style: keyof typeof STYLES, text: string];

export function renderText(outline: Outline, colour: boolean): string {
  const { status, subject, reason, facts, sections } = outline;
  const indent = " ".repeat(status.length + 2);
  const lines: Span[][] = [
    [[status, status.toUpperCase()], "  ", ["bold", subject], `: ${reason}`],
    ...facts.map((fact): Span[] => [indent, ["dim", fact]]),
    ...sections.flatMap(({ title, blocks }): Span[][] => [
      [],
      [["bold", title]],
      ...blocks.flatMap(blockLines).map((line) => ["  ", ...line]),
    ]),
  ];
  const paint = (span: Span) => {
    if (typeof span === "string") return inertLine(span);
    return colour ? `\x1b[${STYLES[span[0]]}m${inertLine(span[1])}\x1b[0m` : inertLine(span[1]);
  };
  return lines.map((line) => `${line.map(paint).join("").trimEnd()}\n`).join("");
}

function blockLines(block: Block): Span[][] {
  const omitted: Span[][] = "omitted" in block && block.omitted ? [[["dim", block.omitted]]] : [];
  switch (block.kind) {
    case "note":
      return [[block.text]];
    case "code":
      return block.text.split("\n").map((line) => ["  ", line]);
    case "entry": {
      const named = aligned(block.lines).map(([name = "", text = ""]): Span[] => ["  ", ["dim", name], text]);
      return [[block.heading], ...named];
    }
    case "checks": {
      const gates = aligned(block.checks.map(({ gate }) => [gate, ""]));
      const rows = block.checks.map(({ status, message }, index): Span[] => [
        [status, MARKS[status]],
        `  ${gates[index]?.[0]}${shorten(message, 600)}`,
      ]);
      return [...rows, ...omitted];
    }
    case "table": {
      const cut = (row: string[]) => row.map((cell, i) => (i < row.length - 1 ? shorten(cell, WIDEST_COLUMN) : cell));
      const [head = "", ...rows] = aligned([block.head, ...block.rows].map(cut)).map((cells) => cells.join(""));
      return [[["dim", head.trimEnd()]], ...rows.map((row) => [row]), ...omitted];
    }
  }
}

/** Pads every cell but the last of each row to the width of its column. */
function aligned(rows: string[][]): string[][] {
  const visible = rows.map((row) => row.map(printable));
  const width = (column: number) => visible.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (visible[0] ?? []).map((_, column) => Math.min(width(column), WIDEST_COLUMN));
  return visible.map((row) => row.map((cell, i) => (i < row.length - 1 ? `${cell.padEnd(widths[i] ?? 0)}  ` : cell)));
}
