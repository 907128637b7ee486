import { itemAt } from "@decguard/contracts/internal";
import { inertLine, printable, shorten } from "../inert.js";
import { standingOf, withSkipsJoined } from "../outline/checks.js";
import { type Block, headingOf, type Outline } from "../outline/outline.js";

const STYLES = { bold: 1, dim: 2, fail: 31, pass: 32, warn: 33, partial: 36, skipped: 2 };
const MARKS = { pass: "pass", warn: "WARN", fail: "FAIL", skipped: "skip", accepted: "okay" };
const WIDEST_COLUMN = 44;
const SCREEN_LINES = 40;
const NARROWEST_PROSE = 40;

/** A piece of a line. Escapes are added only after its text has been made inert. */
type Span = string | [style: keyof typeof STYLES | "prose", text: string];

export interface Terminal {
  colour?: boolean;
  /** The columns that sentences are wrapped to. */
  width?: number;
}

export function textOf(outline: Outline, { colour = false, width = Infinity }: Terminal): string {
  const { status, reason, facts, sections } = outline;
  const indent = " ".repeat(status.length + 2);
  const verdict: Span[] = [[status, status.toUpperCase()], "  ", ["bold", headingOf(outline)], ": ", ["prose", reason]];
  const lines: Span[][] = [
    verdict,
    ...facts.map((fact): Span[] => [indent, ["dim", fact]]),
    ...sections.flatMap(({ title, blocks }): Span[][] => [
      [],
      [["bold", title]],
      ...blocks.flatMap(blockLines).map((line) => ["  ", ...line]),
    ]),
  ];
  // By now the first line has scrolled out of sight.
  if (lines.length > SCREEN_LINES) lines.push([], verdict);
  const paint = (span: Span) => {
    if (typeof span === "string") return inertLine(span);
    const [style, text] = span;
    return colour && style !== "prose" ? `\x1b[${STYLES[style]}m${inertLine(text)}\x1b[0m` : inertLine(text);
  };
  return lines
    .flatMap((line) => wrapped(line, width))
    .map((line) => `${line.map(paint).join("").trimEnd()}\n`)
    .join("");
}

/** Breaks a line's last span, if it is prose, at spaces, with each further line set below its start. */
function wrapped(line: Span[], width: number): Span[][] {
  const last = line.at(-1);
  if (!Array.isArray(last) || last[0] !== "prose") return [line];
  const lead = line.slice(0, -1);
  const indent = lead.reduce((sum, span) => sum + (typeof span === "string" ? span : span[1]).length, 0);
  if (indent + last[1].length <= width) return [line];
  const room = Math.max(width - indent, NARROWEST_PROSE);
  const pieces = last[1].match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, "gs")) ?? [];
  return pieces.map((piece, index) => [...(index === 0 ? lead : [" ".repeat(indent)]), piece]);
}

function blockLines(block: Block): Span[][] {
  const omitted: Span[][] = "omitted" in block && block.omitted ? [[["dim", block.omitted]]] : [];
  switch (block.kind) {
    case "note":
      return [[["prose", block.text]]];
    case "code":
      return block.text.split("\n").map((line) => ["  ", line]);
    case "entry": {
      const named = aligned(block.lines).map(([name = "", text = ""]): Span[] => ["  ", ["dim", name], text]);
      return [[block.heading], ...named];
    }
    case "checks": {
      const checks = withSkipsJoined(block.checks);
      const gates = aligned(checks.map(({ gate }) => [gate, ""]));
      const rows = checks.map((check, index): Span[] => [
        [check.status, MARKS[standingOf(check)]],
        `  ${itemAt(gates, index).join("")}`,
        ["prose", shorten(check.message, 600)],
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
  const widest = (column: number) => visible.reduce((most, row) => Math.max(most, itemAt(row, column).length), 0);
  const widths = visible[0]?.map((_, column) => Math.min(widest(column), WIDEST_COLUMN)) ?? [];
  return visible.map((row) =>
    row.map((cell, i) => (i < row.length - 1 ? `${cell.padEnd(itemAt(widths, i))}  ` : cell)),
  );
}
