import { isObject, quote } from "@decguard/policy/internal";
import { parse } from "csv-parse";
import { DecGuardError, isDecGuardError } from "../../messages/errors.js";
import { LIMITS } from "../../support/limits.js";
import { LayoutError, type StatedLayout } from "../layout.js";
import { nameMatcher, unnamedColumn } from "../names.js";
import { lineError, ROW_TOO_LARGE } from "../row-errors.js";
import { countLineBreaks, peek } from "../text.js";
import { dialectOf, findHeader, type Header, isFilled, numberedHeader, signOfData, width } from "./header.js";
import { quotesAreClosed, shapeChecker, spansLines, UNCLOSED_QUOTE, usualLength } from "./row-shape.js";
import { quoteError, STRAY_QUOTE, strayQuoteFinder } from "./stray-quote.js";
import type { Table, TableRow } from "./table.js";

/** The header is looked for in this much of the text. */
const HEAD_CHARACTERS = 1024 * 1024;
const HEADER_TOO_LARGE =
  "the header row does not end within the first 1 MB; is a line break or a closing quote missing?";

/** Rows with the wrong number of cells are slow to parse, so a gzip bomb of them is ended by their count. */
const MOST_RAGGED = 20_000;
const TOO_RAGGED = `none of the ${MOST_RAGGED} rows up to here has the header's number of cells`;

interface TableOptions {
  known: readonly string[];
  separators: string[];
  isUsed(column: string): boolean;
  layout: StatedLayout | undefined;
  ownHeader: RegExp | undefined;
}

/** A table that DecGuard wrote has its header first, and each of its quotes is meant. */
function optionsFor(head: string, given: TableOptions): TableOptions {
  if (!given.ownHeader?.test(head)) return given;
  return { ...given, known: [], layout: given.layout && { ...given.layout, header: true, quotes: true } };
}

export async function openTable(path: string, text: AsyncGenerator<string>, given: TableOptions): Promise<Table> {
  const { head, whole } = await peek(text, (head) => head.length >= HEAD_CHARACTERS);
  const options = optionsFor(head, given);
  try {
    const header = headerOf(path, head.slice(0, HEAD_CHARACTERS), options);
    return {
      format: "table",
      path,
      columns: nameColumns(path, header, options),
      separator: header.separator,
      headerLine: options.layout?.header === false ? undefined : header.line,
      batches: tableRows(path, whole, header, options.layout),
      close: async () => void (await text.return(undefined)),
    };
  } catch (error) {
    await text.return(undefined);
    throw error;
  }
}

function headerOf(path: string, head: string, { known, separators, layout }: TableOptions): Header {
  const form = { separators, quotes: layout?.quotes ?? true };
  const header = layout?.header === false ? numberedHeader(head, form) : findHeader(head, known, form);
  const unclosedAt = (line: number) => quoteError({ path, line, separator: separators[0] }, UNCLOSED_QUOTE, layout);
  if (!header && form.quotes && head.includes('"')) throw unclosedAt(countLineBreaks(head.split('"', 1).join()) + 1);
  if (!header) throw new DecGuardError("data", `${path}: no header row; the file is empty`);
  if (layout?.header === false) return header;
  if (header.next.offset === HEAD_CHARACTERS) throw lineError(path, header.line, HEADER_TOO_LARGE);
  if (!quotesAreClosed(header.cells, header.text)) throw unclosedAt(header.line);
  // Sorting a file can move its header down.
  for (const row of header.above.filter(({ cells }) => isShapedLikeData(cells, header))) {
    const sign = signOfData(row, header.below);
    if (sign)
      throw lineError(path, row.line, `data above the header on line ${header.line}: ${sign}; put the header first`);
  }
  const sign = header.known === 0 && signOfData(header, header.below);
  if (!sign) return header;
  if (layout?.header) {
    const advice = `to name the columns by number from 1, set ${layout.section}.header: false`;
    throw new LayoutError(`${path}:${header.line}: no header row: ${sign}; ${advice}`, "header", { header: false });
  }
  const example = known.length > 0 ? `, such as ${[...new Set(known)].slice(0, 3).join(", ")}` : "";
  throw lineError(path, header.line, `no header row: ${sign}; add a first row that names the columns${example}`);
}

/** A title has a cell or two. A row of data fills the table's width, though its last cells may be empty. */
function isShapedLikeData(cells: string[], header: Header): boolean {
  const columns = width(header.cells);
  if (width(cells) === columns) return columns > 1;
  return width(cells) < columns && cells.length >= columns && cells.filter(isFilled).length > 2;
}

/** A repeat of a column that is not used gets its position added to its name. */
function nameColumns(path: string, { cells, line }: Header, { known, isUsed }: TableOptions): string[] {
  const matchKnown = nameMatcher([...new Set(known)]);
  const seen = new Set<string>();
  return cells.slice(0, width(cells)).map((cell, index) => {
    let name = matchKnown(cell) ?? (cell.trim() || unnamedColumn(index));
    if (seen.has(name) && isUsed(name)) {
      throw lineError(path, line, `the column ${quote(name)} is repeated; rename or remove one`);
    }
    while (seen.has(name)) name = `${name} (column ${index + 1})`;
    seen.add(name);
    return name;
  });
}

/** Whether the parser's error is about a quote in a last line that was cut off, which takes in no other row. */
function isInLastLine(error: unknown): boolean {
  if (!isObject(error) || error.code !== "CSV_QUOTE_NOT_CLOSED") return false;
  return typeof error.raw === "string" && !spansLines(error.raw.trim());
}

async function* tableRows(
  path: string,
  text: AsyncIterable<string>,
  header: Header,
  layout: StatedLayout | undefined,
): AsyncGenerator<TableRow[]> {
  const { separator } = header;
  const columns = width(header.cells);
  const problemOf = shapeChecker(header);
  const hasStrayQuote = layout?.quotes === undefined ? strayQuoteFinder(header, layout !== undefined) : () => false;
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
    const shapeProblem = problemOf(cells, raw);
    const isUnclosed = shapeProblem === UNCLOSED_QUOTE;
    const problem = !isUnclosed && hasStrayQuote(cells, raw) ? STRAY_QUOTE : shapeProblem;
    // Where one setting would mend them all, the first such row speaks for the file.
    if (layout && (problem === UNCLOSED_QUOTE || problem === STRAY_QUOTE)) {
      throw quoteError({ path, line, separator }, problem, layout);
    }
    if (!problem) raggedBefore = ragged;
    rows.push(problem ? { line, problem, text: raw } : { line, cells: cells.slice(0, columns) });
    return null;
  }

  // The library's types do not know that `raw` changes what `on_record` is given.
  const on_record = take as unknown as () => null;
  const parser = parse({ ...dialectOf(header), raw: true, on_record });
  parser.on("error", () => {}); // `feed` gets the same error from its callback.

  async function* feed(write: (done: (error?: Error | null) => void) => void): AsyncGenerator<TableRow[]> {
    const error = await new Promise(write);
    const batch = rows;
    rows = [];
    if (batch.length > 0) sinceRow = 0;
    yield batch;
    if (isDecGuardError(error)) throw error;
    if (error && !layout && isInLastLine(error)) yield [{ line: nextLine(), problem: UNCLOSED_QUOTE }];
    else if (error) throw quoteError({ path, line: nextLine(), separator }, UNCLOSED_QUOTE, layout);
    // Each finished row is measured exactly. This only stops one that does not end.
    if (sinceRow > LIMITS.rowBytes + 2 * HEAD_CHARACTERS) throw lineError(path, nextLine(), ROW_TOO_LARGE);
  }

  // The parser is ten times slower on a row whose length is not the first's. So an empty row of the usual length
  // stands in for the header.
  let standIn: string | undefined = `${separator.repeat(usualLength(header) - 1)}\n`;
  for await (const piece of text) {
    sinceRow += piece.length;
    const rest = standIn ? standIn + piece.slice(header.next.offset) : piece;
    standIn = undefined;
    yield* feed((done) => parser.write(rest, done));
  }
  yield* feed((done) => parser.end(done));
}
