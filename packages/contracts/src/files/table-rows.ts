import { quote } from "@decguard/policy/internal";
import { parse } from "csv-parse";
import { DecGuardError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { CSV_DIALECT, findHeader, type Header, isFilled, width } from "./header.js";
import { nameFinder } from "./names.js";
import { isTooLarge, lineError, ROW_TOO_LARGE } from "./row-errors.js";
import type { Table, TableRow } from "./rows.js";
import { countLineBreaks, peek } from "./text.js";

const HEAD_CHARACTERS = 256 * 1024;
const UNCLOSED_QUOTE = 'a quote opens a cell here and is not closed; inside a quoted cell, write " as ""';

export async function openTable(
  path: string,
  text: AsyncGenerator<string>,
  known: readonly string[],
  separators: string[],
): Promise<Table> {
  const { head, whole } = await peek(text, (head) => head.length >= HEAD_CHARACTERS);
  try {
    const header = findHeader(head, known, separators);
    if (!header && head.includes('"')) throw lineError(path, 1, UNCLOSED_QUOTE);
    if (!header) throw new DecGuardError("data", `${path}: no header row; the file is empty`);
    const columns = nameColumns(path, header, known);
    const batches = tableRows(path, whole, header, columns.length);
    const close = async () => void (await text.return(undefined));
    return { format: "table", path, columns, separator: header.separator, batches, close };
  } catch (error) {
    await text.return(undefined);
    throw error;
  }
}

function nameColumns(path: string, { cells, line }: Header, known: readonly string[]): string[] {
  const distinct = [...new Set(known)];
  const find = nameFinder(distinct);
  const seen = new Set<string>();
  return cells.slice(0, width(cells)).map((cell, index) => {
    const name = distinct[find(cell) ?? -1] ?? (cell.trim() || `column ${index + 1}`);
    if (seen.has(name)) throw lineError(path, line, `the column ${quote(name)} is repeated; rename or remove one`);
    seen.add(name);
    return name;
  });
}

async function* tableRows(
  path: string,
  text: AsyncIterable<string>,
  header: Header,
  columns: number,
): AsyncGenerator<TableRow[]> {
  let rows: TableRow[] = [];
  /** Lines taken by the records so far. The parser's own count takes a quoted CRLF for two. */
  let recordLines = 0;
  // Blank lines and empty rows count toward the next row's size, or a gzip bomb of them would never end.
  let sinceRow = 0;
  const nextLine = () => header.line + recordLines + parser.info.empty_lines;

  function take({ record: cells, raw }: { record: string[]; raw: string }): null {
    const line = nextLine();
    const broken = cells.filter((cell) => cell.includes("\n") || cell.includes("\r"));
    const isHeader = recordLines === 0;
    recordLines += broken.reduce((sum, cell) => sum + countLineBreaks(cell), 1);
    if (isHeader || !cells.some(isFilled)) return null;
    const problem = problemOf(cells, raw, broken, columns);
    rows.push(problem ? { line, problem } : { line, cells: cells.slice(0, columns) });
    return null;
  }

  // The library's types do not know that `raw` changes what `on_record` is given.
  const on_record = take as unknown as () => null;
  const parser = parse({ ...CSV_DIALECT, delimiter: header.separator, skip_empty_lines: true, raw: true, on_record });
  parser.on("error", () => {}); // `feed` gets the same error from its callback.

  async function* feed(write: (done: (error?: Error | null) => void) => void): AsyncGenerator<TableRow[]> {
    const error = await new Promise(write);
    const batch = rows;
    rows = [];
    if (batch.length > 0) sinceRow = 0;
    yield batch;
    if (error) throw lineError(path, nextLine(), UNCLOSED_QUOTE);
    if (sinceRow > LIMITS.rowBytes) throw lineError(path, nextLine(), ROW_TOO_LARGE);
  }

  let skip = header.offset;
  for await (const piece of text) {
    sinceRow += piece.length;
    const rest = piece.slice(skip);
    skip = 0;
    yield* feed((done) => parser.write(rest, done));
  }
  yield* feed((done) => parser.end(done));
}

function problemOf(cells: string[], raw: string, broken: string[], columns: number): string | undefined {
  if (isTooLarge(raw)) return ROW_TOO_LARGE;
  // A cell that spans lines must be quoted properly. Otherwise a stray quote has swallowed the rows after it.
  if (broken.some((cell) => !raw.includes(`"${cell.replaceAll('"', '""')}"`))) return UNCLOSED_QUOTE;
  if (cells.length < columns) return `too few cells: ${cells.length}, and the header has ${columns}`;
  if (cells.length === columns || width(cells) <= columns) return undefined;
  return `too many cells: ${width(cells)}, and the header has ${columns}; put quotes around a cell that holds the separator`;
}
