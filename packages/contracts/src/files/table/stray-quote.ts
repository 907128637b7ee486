import { LayoutError, type StatedLayout } from "../layout.js";
import { lineError } from "../row-errors.js";
import { LINE_BREAK } from "../text.js";
import { type Header, isFilled, isNumber, width } from "./header.js";

export const STRAY_QUOTE =
  'a quote opens a cell here and takes in what looks like further cells or rows; to start a cell with ", put quotes around it and write " as ""';

interface Place {
  path: string;
  line: number;
  separator: string | undefined;
}

/** The refusal of a quote that is stray or is not closed, with the settings that would read the file. */
export function quoteError({ path, line, separator }: Place, problem: string, layout: StatedLayout | undefined): Error {
  if (!layout) return lineError(path, line, problem);
  const setting = `${layout.section}.quotes`;
  const otherwise = problem === STRAY_QUOTE ? "; if the cell is meant as it stands, set it to true" : "";
  const advice = `if " is an ordinary character in this file, set ${setting}: false${otherwise}`;
  // Only between tabs can text do without quotes as a rule.
  const likely = separator === "\t" ? { quotes: false } : undefined;
  return new LayoutError(`${path}:${line}: ${problem}\n  ${advice}`, "quotes", likely);
}

/**
 * Returns a test of whether a row, though its quotes pair up, is more likely lines of plain text in which `"` means
 * nothing: `"Wonderful` on one line and `my 55"` on a later one. Most of its lines must then be whole rows.
 * Between tabs that is proof enough, if the user `canOverrule` it or more than two lines show it. Prose has commas
 * and semicolons too, but seldom as many on every line, and it puts a space after them.
 */
export function strayQuoteFinder(header: Header, canOverrule: boolean): (cells: string[], raw: string) => boolean {
  const { separator, below } = header;
  const columns = width(header.cells);
  const hasText = (cell: string) => /[^\s"]/.test(cell);
  const fits = (cells: string[]) =>
    cells.length >= columns && width(cells) <= columns && cells.filter(hasText).length > 1;

  /** Whether in some column most of the rows have a value, such as a label, that the column also has elsewhere. */
  function resembleOthers(rows: string[][], cells: string[]): boolean {
    const others = below.filter((row) => row.cells.some((cell, column) => cell !== cells[column]));
    return header.cells.some((_, column) => {
      const values = new Set(others.map((row) => row.cells[column]));
      const known = rows.filter((row) => isFilled(row[column] ?? "") && values.has(row[column]));
      return known.length > 1 && known.length * 2 > rows.length;
    });
  }

  return (cells, raw) => {
    if (columns === 1 || !raw.includes('"') || !cells.some((cell) => cell.includes(separator))) return false;
    const lines = raw.split(LINE_BREAK).filter(isFilled);
    const rows = lines.map((line) => line.split(separator)).filter(fits);
    if (rows.length * 2 <= lines.length) return false;
    if (lines.length === 1) return separator === "\t" && cells.length < columns;
    if (separator !== "\t") {
      const isProse = rows.length < lines.length || raw.includes(`${separator} `);
      return (canOverrule && !isProse) || resembleOthers(rows, cells);
    }
    const haveNumbers = header.cells.some((_, column) => rows.every((row) => isNumber(row[column] ?? "")));
    return canOverrule || rows.length > 2 || haveNumbers || resembleOthers(rows, cells);
  };
}
