import { parse } from "csv-parse/sync";
import { itemAt } from "../lookup.js";
import { quote } from "../quote.js";
import { fold } from "./names.js";
import { countLineBreaks } from "./text.js";

interface Row {
  cells: string[];
  /** As it was written. */
  text: string;
  /** Where it starts, from 1. */
  line: number;
  /** Where the text after it starts, in characters from 0 and in lines from 1. */
  next: { offset: number; line: number };
}

export interface Header extends Row {
  separator: string;
  /** How many of its cells are names that the caller knows. */
  known: number;
  /** The rows that were taken for titles. */
  above: Row[];
  /** The first rows under it. */
  below: Row[];
}

/** A stray quote inside a cell is text, as in `a 5" screen`. */
export const CSV_DIALECT = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
};

const ROWS_SAMPLED = 50;
/** Unlike the limit above, this one counts empty rows too. */
const RECORDS_SAMPLED = 5000;
const MOST_TITLE_ROWS = 10;

/**
 * Finds the separator and the header row in the start of a table, passing over titles and `sep=;`. What stands above
 * the header is dropped, so a row other than the first must prove itself, by `known` names or by the table's shape.
 */
export function findHeader(head: string, known: readonly string[], separators: string[]): Header | undefined {
  const declared = /^\s*"?sep=([,;\t|])"?[,;\t ]*(?:\r\n|\n|\r)/i.exec(head);
  const wanted = new Set(known.map(fold));
  const candidates = (declared?.[1] ? [declared[1]] : separators).flatMap((separator) => {
    const rows = sampleRows(head, declared?.[0].length ?? 0, separator);
    return rows
      .slice(0, MOST_TITLE_ROWS + 1)
      .map((row, index) => {
        const names = new Set(row.cells.map(fold).filter((cell) => wanted.has(cell)));
        return { ...row, separator, known: names.size, above: rows.slice(0, index), below: rows.slice(index + 1) };
      })
      .filter(mayBeHeader);
  });
  const ranked = candidates.map((header) => ({ header, score: scoreOf(header) }));
  return ranked.sort((a, b) => compareScores(b.score, a.score))[0]?.header;
}

/** The first figure in which two scores differ decides. */
function compareScores(a: readonly number[], b: readonly number[]): number {
  const place = a.findIndex((figure, index) => figure !== b[index]);
  return place < 0 ? 0 : itemAt(a, place) - itemAt(b, place);
}

function mayBeHeader(header: Header): boolean {
  const { cells, known, above } = header;
  // One known name among others proves nothing: "input" may be a label.
  if (above.length === 0 || known > 1 || (known === 1 && filled(cells) === 1)) return true;
  const isTitle = (row: Row) => filled(row.cells) <= 2 && width(row.cells) < width(cells);
  return above.every(isTitle) && (known > 0 || shareThatFits(header) >= 0.9);
}

/** The signs that a row is the header, the weightiest first. Higher is likelier. */
function scoreOf(header: Header): number[] {
  const { cells, known, line, below } = header;
  const fit = shareThatFits(header);
  const isWide = width(cells) > 1;
  const isTable = isWide && fit >= 0.5;
  const startsHere = isTable && below.slice(0, 1).every((row) => fits(row, cells));
  return [known, isTable, startsHere, -line, isWide, fit, width(cells)].map(Number);
}

/** Why `row`, which was taken for a header or a title, is really data and would be lost in silence. */
export function signOfData({ cells }: Row, below: Row[]): string | undefined {
  for (const [column, cell] of cells.entries()) {
    if (!isFilled(cell)) continue;
    const values = below.map((row) => row.cells[column]?.trim() ?? "");
    const twin = below[values.indexOf(cell.trim())];
    if (twin) return `${quote(cell)} is also a value on line ${twin.line}`;
    if (isNumber(cell) && values.some(isNumber)) return `${quote(cell)} is a number, like the cells under it`;
  }
  return undefined;
}

export const isFilled = (cell: string) => cell.trim() !== "";

/** The number of cells, not counting empty ones at the end. */
export const width = (cells: readonly string[]) => cells.findLastIndex(isFilled) + 1;

const filled = (cells: readonly string[]) => cells.filter(isFilled).length;
const isNumber = (cell: string) => /^-?\d+(?:[.,]\d+)?$/.test(cell.trim());
const fits = (row: Row, header: string[]) => row.cells.length >= width(header) && width(row.cells) <= width(header);
const shareThatFits = ({ cells, below }: Header) => below.filter((row) => fits(row, cells)).length / below.length || 0;

function sampleRows(head: string, start: number, separator: string): Row[] {
  const bytes = Buffer.from(head.slice(start));
  const rows: Row[] = [];
  let position = 0;
  let records = 0;
  let next = { offset: start, line: countLineBreaks(head.slice(0, start)) + 1 };
  try {
    parse(bytes, {
      ...CSV_DIALECT,
      delimiter: separator,
      on_record(cells: string[], info) {
        const text = bytes.toString("utf8", position, info.bytes);
        const line = next.line + countLineBreaks(/^[\r\n]*/.exec(text)?.[0] ?? "");
        position = info.bytes;
        next = { offset: next.offset + text.length, line: next.line + countLineBreaks(text) };
        // A row of separators is empty, whichever separator is being tried.
        if (/[^\s,;|"]/.test(text)) rows.push({ cells, text, line, next });
        if (rows.length === ROWS_SAMPLED || ++records === RECORDS_SAMPLED) throw new RangeError("enough rows");
        return null;
      },
    });
  } catch {
    // The sample is full, or ends inside a quoted cell. A real fault is met again, with its line, when rows are read.
  }
  return rows;
}
