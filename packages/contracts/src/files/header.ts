import { parse } from "csv-parse/sync";
import { fold } from "./names.js";
import { countLineBreaks } from "./text.js";

export interface Header {
  separator: string;
  cells: string[];
  /** Where the header row starts, in lines from 1 and in characters from 0. */
  line: number;
  offset: number;
}

/** A stray quote inside a cell is text, as in `a 5" screen`. */
export const CSV_DIALECT = { record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true, relax_quotes: true };

const ROWS_SAMPLED = 50;
const MOST_TITLE_ROWS = 10;

/**
 * Finds the separator and the header row in the start of a table, passing over titles and `sep=;`. The header is the
 * row that holds most of the `known` names; among equals, the one that best fits the rows below it.
 */
export function findHeader(head: string, known: readonly string[], separators: string[]): Header | undefined {
  const declared = /^\s*"?sep=([,;\t|])"?[,;\t]*(?:\r\n|\n|\r)/i.exec(head);
  const start = declared?.[0].length ?? 0;
  const wanted = new Set(known.map(fold));
  let best: { header: Header; score: number[] } | undefined;
  for (const separator of declared?.[1] ? [declared[1]] : separators) {
    const rows = sampleRows(head, start, separator);
    rows.slice(0, MOST_TITLE_ROWS + 1).forEach((header, index) => {
      const { cells } = header;
      const filled = cells.filter(isFilled).length;
      const below = rows.slice(index + 1);
      const fits = (row: Header) => row.cells.length >= width(cells) && width(row.cells) <= cells.length;
      const fitsMost = below.filter(fits).length * 2 >= below.length;
      const score = [
        new Set(cells.map(fold).filter((cell) => wanted.has(cell))).size,
        // A title fills one cell or two, and a header may leave the first empty, above an index.
        Number(filled > 1 && filled + 1 >= width(cells) && below.length > 0 && fitsMost),
        Number(fitsMost && below.every((row) => width(row.cells) <= width(cells))),
        -header.line,
        filled,
      ];
      if (!best || isHigher(score, best.score)) best = { header, score };
    });
  }
  return best?.header;
}

export const isFilled = (cell: string) => cell.trim() !== "";

/** The number of cells, not counting empty ones at the end. */
export const width = (cells: readonly string[]) => cells.findLastIndex(isFilled) + 1;

function isHigher(score: number[], other: number[]): boolean {
  return (score.map((value, index) => value - (other[index] ?? 0)).find((lead) => lead !== 0) ?? 0) > 0;
}

function sampleRows(head: string, start: number, separator: string): Header[] {
  const bytes = Buffer.from(head.slice(start));
  const rows: Header[] = [];
  let rowStart = 0;
  try {
    parse(bytes, {
      ...CSV_DIALECT,
      delimiter: separator,
      skip_empty_lines: true,
      on_record(cells: string[], info) {
        const blanks = /^[\r\n]*/.exec(bytes.toString("utf8", rowStart, info.bytes))?.[0] ?? "";
        if (cells.some(isFilled)) {
          const offset = start + bytes.toString("utf8", 0, rowStart).length + blanks.length;
          rows.push({ separator, cells, offset, line: countLineBreaks(head.slice(0, offset)) + 1 });
        }
        rowStart = info.bytes;
        if (rows.length === ROWS_SAMPLED) throw new RangeError("enough rows");
        return null;
      },
    });
  } catch {
    // The sample is full, or ends inside a quoted cell. A real fault is met again, with its line, when rows are read.
  }
  return rows;
}
