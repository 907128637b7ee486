import { quote } from "@decguard/policy/internal";
import { parse } from "csv-parse/sync";
import { itemAt } from "../../support/lookup.js";
import { fold } from "../names.js";
import { countLineBreaks } from "../text.js";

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
  /** Whether a quote at the start of a cell opens it. */
  quotes: boolean;
  /** How many of its cells are names that the caller knows. */
  known: number;
  /** The rows that were taken for titles. */
  above: Row[];
  /** The first rows under it. */
  below: Row[];
}

/** A stray quote inside a cell is text, as in `a 5" screen`. */
export function dialectOf({ separator, quotes }: Pick<Header, "separator" | "quotes">) {
  return {
    delimiter: separator,
    quote: quotes ? '"' : null,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
  };
}

/** How a table may be written. The likeliest separator comes first. */
interface Form {
  separators: string[];
  quotes: boolean;
}

const ROWS_SAMPLED = 50;
/** Unlike the limit above, this one counts empty rows too. */
const RECORDS_SAMPLED = 5000;
const MOST_TITLE_ROWS = 10;

/**
 * Finds the separator and the header row in the start of a table, passing over titles and `sep=;`. What stands above
 * the header is dropped, so a row other than the first must prove itself, by `known` names or by the table's shape.
 */
export function findHeader(head: string, known: readonly string[], form: Form): Header | undefined {
  const wanted = new Set(known.map(fold));
  const candidates = samplesOf(head, form).flatMap(({ rows, separator, quotes }) => {
    return rows
      .slice(0, MOST_TITLE_ROWS + 1)
      .map((row, index) => {
        const names = new Set(row.cells.map(fold).filter((cell) => wanted.has(cell)));
        const above = rows.slice(0, index);
        const below = rows.slice(index + 1);
        return { ...row, separator, quotes, known: names.size, above, below };
      })
      .filter(mayBeHeader);
  });
  const ranked = candidates.map((header) => ({ header, score: scoreOf(header) }));
  return ranked.sort((a, b) => compareScores(b.score, a.score))[0]?.header;
}

/** What stands in for the header of a table that has none: the numbers from 1, on no line of the file. */
export function numberedHeader(head: string, form: Form): Header | undefined {
  const candidates = samplesOf(head, form).flatMap(({ rows, start, separator, quotes }) => {
    const length = medianLength(rows);
    if (length === undefined) return [];
    const cells = Array.from({ length }, (_, index) => String(index + 1));
    return { cells, text: "", line: start.line, next: start, separator, quotes, known: 0, above: [], below: rows };
  });
  // Text has commas more often than semicolons, and those more often than tabs, so the rarest that fits is meant.
  const rarity = ({ separator }: Header) => [",", ";", "\t"].indexOf(separator);
  const fitting = candidates.filter((header) => header.cells.length > 1 && shareThatFits(header) >= 0.9);
  return fitting.sort((a, b) => rarity(b) - rarity(a))[0] ?? candidates[0];
}

/** The median number of cells in some rows, with their padding. */
export function medianLength(rows: readonly Row[]): number | undefined {
  const lengths = rows.map((row) => row.cells.length).sort((a, b) => a - b);
  return lengths[(lengths.length - 1) >> 1];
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
export const isNumber = (cell: string) => /^-?\d+(?:[.,]\d+)?$/.test(cell.trim());
const fits = (row: Row, header: string[]) => row.cells.length >= width(header) && width(row.cells) <= width(header);
const shareThatFits = ({ cells, below }: Header) => below.filter((row) => fits(row, cells)).length / below.length || 0;

/** The first rows as each separator would cut them, or as the one that `sep=` declares does. */
function samplesOf(head: string, { separators, quotes }: Form) {
  const [line = "", declared] = /^\s*"?sep=([,;\t|])"?[,;\t ]*(?:\r\n|\n|\r)/i.exec(head) ?? [];
  const start = { offset: line.length, line: countLineBreaks(line) + 1 };
  return (declared ? [declared] : separators).map((separator) => {
    const rows = sampleRows(head, start, { separator, quotes });
    return { rows, start, separator, quotes };
  });
}

function sampleRows(head: string, start: Row["next"], form: Pick<Header, "separator" | "quotes">): Row[] {
  const bytes = Buffer.from(head.slice(start.offset));
  const rows: Row[] = [];
  let position = 0;
  let records = 0;
  let next = start;
  try {
    parse(bytes, {
      ...dialectOf(form),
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
