/** A number or a flag is written as it is, text stays text, and null or undefined leaves the cell empty. */
export type SpreadsheetValue = string | number | boolean | null | undefined;

/** Spreadsheets take a cell that starts with this for text, whatever follows. */
const TEXT_MARK = "'";

/** The start of a formula or an error value, the mark itself, and outer spaces, which readers drop. */
const RISKY_EDGE = /^[=+\-@＝＋－＠#'\s]|\s$/;
const FLAG = /^(?:true|false)$/i;
/** A spreadsheet gives these back digit for digit. From twelve digits on it saves 1.23457E+11. */
const SHORT_WHOLE_NUMBER = /^(?:0|[1-9]\d{0,10})$/;
const MONTHS = "january february march april may june july august september october november december".split(" ");
/** The words that can stand in a number, a date or a time, as in 1e5, MARCH1 and 2026-03-01T09:30Z. */
const NUMERIC_WORDS = new Set([
  ...MONTHS,
  ...MONTHS.map((month) => month.slice(0, 3)),
  ...["sept", "e", "t", "z", "am", "pm"],
]);

function looksLikeNumberOrDate(text: string): boolean {
  if (!/\d/.test(text) || SHORT_WHOLE_NUMBER.test(text) || /^[etz]/i.test(text)) return false;
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words.every((word) => NUMERIC_WORDS.has(word));
}

function needsMark(text: string): boolean {
  return RISKY_EDGE.test(text) || FLAG.test(text) || looksLikeNumberOrDate(text);
}

/** Text that a spreadsheet would run, or would turn into a number or a date, gets an apostrophe in front. */
export function markAsText(text: string): string {
  return needsMark(text) ? TEXT_MARK + text : text;
}

/** The inverse of `markAsText`. An apostrophe that it would not have put there stays. */
export function withoutTextMark(cell: string): string {
  const rest = cell.slice(TEXT_MARK.length);
  return cell.startsWith(TEXT_MARK) && needsMark(rest) ? rest : cell;
}

function csvCell(value: SpreadsheetValue): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = markAsText(value);
  // Some spreadsheets also split at a semicolon or a tab.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A CSV file that is safe to open in a spreadsheet. The first row is the header. */
export function spreadsheetCsv(rows: readonly (readonly SpreadsheetValue[])[]): string {
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\n`).join("");
  // Excel reads UTF-8 only after a byte order mark. Plain ASCII needs none, and scripts are better off without it.
  return /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;
}
