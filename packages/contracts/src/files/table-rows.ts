import { parse } from "csv-parse";
import { DecGuardError, isDecGuardError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { quote } from "../quote.js";
import { CSV_DIALECT, findHeader, type Header, isFilled, signOfData, width } from "./header.js";
import { nameMatcher } from "./names.js";
import { lineError, ROW_TOO_LARGE } from "./row-errors.js";
import { quotesAreClosed, shapeChecker, spansLines, UNCLOSED_QUOTE, usualLength } from "./row-shape.js";
import type { Table, TableRow } from "./table.js";
import { countLineBreaks, peek } from "./text.js";

/** The header is looked for in this much of the text. */
const HEAD_CHARACTERS = 1024 * 1024;
const HEADER_TOO_LARGE =
  "the header row does not end within the first 1 MB; is a line break or a closing quote missing?";

/** Rows with the wrong number of cells are slow to parse, so a gzip bomb of them is ended by their count. */
const MOST_RAGGED = 20_000;
const TOO_RAGGED = `none of the ${MOST_RAGGED} rows up to here has the header's number of cells`;

export async function openTable(
  path: string,
  text: AsyncGenerator<string>,
  known: readonly string[],
  separators: string[],
): Promise<Table> {
  const { head, whole } = await peek(text, (head) => head.length >= HEAD_CHARACTERS);
  try {
    const header = headerOf(path, head.slice(0, HEAD_CHARACTERS), known, separators);
    const columns = nameColumns(path, header, known);
    const batches = tableRows(path, whole, header);
    const close = async () => void (await text.return(undefined));
    return { format: "table", path, columns, separator: header.separator, headerLine: header.line, batches, close };
  } catch (error) {
    await text.return(undefined);
    throw error;
  }
}

function headerOf(path: string, head: string, known: readonly string[], separators: string[]): Header {
  const header = findHeader(head, known, separators);
  if (!header && head.includes('"'))
    throw lineError(path, countLineBreaks(head.split('"', 1).join()) + 1, UNCLOSED_QUOTE);
  if (!header) throw new DecGuardError("data", `${path}: no header row; the file is empty`);
  if (header.next.offset === HEAD_CHARACTERS) throw lineError(path, header.line, HEADER_TOO_LARGE);
  if (!quotesAreClosed(header.cells, header.text)) throw lineError(path, header.line, UNCLOSED_QUOTE);
  // Sorting a file can move its header down.
  for (const row of header.above.filter(({ cells }) => isShapedLikeData(cells, header))) {
    const sign = signOfData(row, header.below);
    if (sign)
      throw lineError(path, row.line, `data above the header on line ${header.line}: ${sign}; put the header first`);
  }
  const sign = header.known === 0 && signOfData(header, header.below);
  if (!sign) return header;
  const example = known.length > 0 ? `, such as ${[...new Set(known)].slice(0, 3).join(", ")}` : "";
  throw lineError(path, header.line, `no header row: ${sign}; add a first row that names the columns${example}`);
}

/** A title has a cell or two. A row of data fills the table's width, though its last cells may be empty. */
function isShapedLikeData(cells: string[], header: Header): boolean {
  const columns = width(header.cells);
  if (width(cells) === columns) return columns > 1;
  return width(cells) < columns && cells.length >= columns && cells.filter(isFilled).length > 2;
}

function nameColumns(path: string, { cells, line }: Header, known: readonly string[]): string[] {
  const matchKnown = nameMatcher([...new Set(known)]);
  const seen = new Set<string>();
  return cells.slice(0, width(cells)).map((cell, index) => {
    const name = matchKnown(cell) ?? (cell.trim() || `column ${index + 1}`);
    if (seen.has(name)) throw lineError(path, line, `the column ${quote(name)} is repeated; rename or remove one`);
    seen.add(name);
    return name;
  });
}

async function* tableRows(path: string, text: AsyncIterable<string>, header: Header): AsyncGenerator<TableRow[]> {
  const columns = width(header.cells);
  const problemOf = shapeChecker(header);
  let rows: TableRow[] = [];
  /** Lines taken by the records so far. The parser's own count takes a quoted CRLF for two. */
  let recordLines = 0;
  // Blank lines and empty rows count toward the next row's size, or a gzip bomb of them would never end.
  let sinceRow = 0;
  let raggedBefore = 0;
  const nextLine = () => header.next.line - 1 + recordLines + parser.info.empty_lines;

  function take({ record: cells, raw }: { record: string[]; raw: string }): null {
    const line = nextLine();
    recordLines += cells.reduce((sum, cell) => sum + (spansLines(cell) ? countLineBreaks(cell) : 0), 1);
    const ragged = parser.info.invalid_field_length;
    if (ragged - raggedBefore > MOST_RAGGED) throw lineError(path, line, TOO_RAGGED);
    if (!cells.some(isFilled)) return null;
    const problem = problemOf(cells, raw);
    if (!problem) raggedBefore = ragged;
    rows.push(problem ? { line, problem } : { line, cells: cells.slice(0, columns) });
    return null;
  }

  // The library's types do not know that `raw` changes what `on_record` is given.
  const on_record = take as unknown as () => null;
  const parser = parse({ ...CSV_DIALECT, delimiter: header.separator, raw: true, on_record });
  parser.on("error", () => {}); // `feed` gets the same error from its callback.

  async function* feed(write: (done: (error?: Error | null) => void) => void): AsyncGenerator<TableRow[]> {
    const error = await new Promise(write);
    const batch = rows;
    rows = [];
    if (batch.length > 0) sinceRow = 0;
    yield batch;
    if (error) throw isDecGuardError(error) ? error : lineError(path, nextLine(), UNCLOSED_QUOTE);
    // Each finished row is measured exactly. This only stops one that does not end.
    if (sinceRow > LIMITS.rowBytes + 2 * HEAD_CHARACTERS) throw lineError(path, nextLine(), ROW_TOO_LARGE);
  }

  // The parser is ten times slower on a row whose length is not the first's. So an empty row of the usual length
  // stands in for the header.
  let standIn: string | undefined = `${header.separator.repeat(usualLength(header) - 1)}\n`;
  for await (const piece of text) {
    sinceRow += piece.length;
    const rest = standIn ? standIn + piece.slice(header.next.offset) : piece;
    standIn = undefined;
    yield* feed((done) => parser.write(rest, done));
  }
  yield* feed((done) => parser.end(done));
}
