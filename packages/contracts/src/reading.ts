// The part of `internal` that loads neither zod nor yaml, so that a thread which only reads records starts sooner.

export { isObject, quote } from "@decguard/policy/internal";
export { hasUnequalWeights, SAMPLE_WEIGHT, UNEQUAL_WEIGHTS } from "./dataset/sample-weight.js";
export {
  ANSWER_FORMS,
  type Answering,
  answerShortfall,
  answersUnlessDefault,
  givesAtLeast,
} from "./decision/answer-form.js";
export { fieldReader, fieldsUnder, valueAt } from "./files/field-path.js";
export { extensionOf, isDataFile, isGzipFile, liveNameOf } from "./files/file-name.js";
export { parseJsonRow } from "./files/json/json-rows.js";
export { repeatedKey } from "./files/json/repeated-key.js";
export { type Layout, LayoutError, type StatedLayout } from "./files/layout.js";
export { NameSearch } from "./files/name-search.js";
export { fold, nameFinder, nameMatcher, unnamedColumn, withoutZeroFraction } from "./files/names.js";
export {
  isFolder,
  isParquetFile,
  isWritersNote,
  partsUnder,
  requirePlainParts,
  startsAsParquet,
} from "./files/parquet/parquet-files.js";
export { lineError, ROW_TOO_LARGE, RowErrors, type UnparsedRow } from "./files/row-errors.js";
export { type JsonRows, openRows, type RowOptions, requireColumns } from "./files/rows.js";
export { TableCells } from "./files/table/cells.js";
export { type SpreadsheetValue, spreadsheetCsv, withoutTextMark } from "./files/table/spreadsheet.js";
export type { CellRow, Table } from "./files/table/table.js";
export { endsInTotal, TOTAL_ROW } from "./files/table/total-row.js";
export { type Cells, ValueCells } from "./files/table/value-cells.js";
export { LINE_BREAK, readText } from "./files/text.js";
export { fileFault, isDecGuardError, messageOf } from "./messages/errors.js";
export { callerWords, commandLine, optionName, withFlagNames } from "./messages/option-name.js";
export { didYouMean, listOf, notALabel } from "./messages/suggest.js";
export { LONGEST_TIMER_MS, mapConcurrently, raceAbort } from "./support/concurrency.js";
export { LIMITS, nestsTooDeep } from "./support/limits.js";
export { itemAt, valueFor } from "./support/lookup.js";
