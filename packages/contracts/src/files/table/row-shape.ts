import { isTooLarge, ROW_TOO_LARGE } from "../row-errors.js";
import { type Header, isFilled, medianLength, width } from "./header.js";

export const UNCLOSED_QUOTE = 'a quote opens a cell here and is not closed; inside a quoted cell, write " as ""';

export const spansLines = (cell: string) => cell.includes("\n") || cell.includes("\r");

/** Returns a function from a row's cells and its text to why it does not fit under the header. */
export function shapeChecker(header: Header): (cells: string[], raw: string) => string | undefined {
  const columns = width(header.cells);
  const mostCells = mostCellsUnder(header, columns);
  const isInFile = header.text !== "";
  const wanted = isInFile ? `the header has ${columns}` : `most rows have ${columns}`;
  const tooMany = (count: number) =>
    `too many cells: ${count}, and ${wanted}; put quotes around a cell that holds the separator`;

  return (cells, raw) => {
    if (isTooLarge(raw.trim())) return ROW_TOO_LARGE;
    if (!quotesAreClosed(cells, raw)) return UNCLOSED_QUOTE;
    if (cells.length < columns) return `too few cells: ${cells.length}, and ${wanted}`;
    if (cells.length > columns && width(cells) > columns) return tooMany(width(cells));
    if (cells.length > mostCells) return tooMany(cells.length);
    if (isInFile && columns > 1 && cells.every((cell, index) => cell === (header.cells[index] ?? ""))) {
      return "this row repeats the header; remove it";
    }
    return undefined;
  };
}

/**
 * Empty cells past the last column are padding. But where that column may itself be empty, a row that is longer than
 * the others may have been shifted by a stray separator: `hello, world,` under `input,note`.
 */
function mostCellsUnder(header: Header, columns: number): number {
  const isAlwaysFilled = header.below.every((row) => isFilled(row.cells[columns - 1] ?? ""));
  return isAlwaysFilled ? Infinity : Math.max(header.cells.length, usualLength(header));
}

/** The median number of cells in a row, with its padding. */
export function usualLength({ cells, below }: Header): number {
  return medianLength(below) ?? cells.length;
}

/** A cell that spans lines must be quoted properly. Otherwise a stray quote has swallowed the rows after it. */
export function quotesAreClosed(cells: string[], raw: string): boolean {
  let position = 0;
  return cells.every((cell) => {
    if (spansLines(cell)) position = raw.indexOf(`"${cell.replaceAll('"', '""')}"`, position);
    return position >= 0;
  });
}
