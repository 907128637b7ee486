// The part of `internal` that loads neither zod nor yaml, so that a thread which only reads records starts sooner.

export { ANSWER_FORMS, type Answering, answerShortfall, answersUnlessDefault, givesAtLeast } from "./answer-form.js";
export { LONGEST_TIMER_MS, mapConcurrently, raceAbort } from "./concurrency.js";
export { hasUnequalWeights, SAMPLE_WEIGHT, UNEQUAL_WEIGHTS } from "./dataset/sample-weight.js";
export { fileFault, isDecGuardError, messageOf } from "./errors.js";
export { type CellReader, TableCells } from "./files/cells.js";
export { type FieldReader, fieldReader, fieldsUnder, valueAt } from "./files/field-path.js";
export { extensionOf, isDataFile, isGzipFile, liveNameOf } from "./files/file-name.js";
export { parseJsonRow } from "./files/json-rows.js";
export { type Layout, LayoutError, type StatedLayout } from "./files/layout.js";
export { NameSearch } from "./files/name-search.js";
export { fold, nameFinder, nameMatcher, withoutZeroFraction } from "./files/names.js";
export {
  isFolder,
  isParquetFile,
  isWritersNote,
  partsUnder,
  requirePlainParts,
  startsAsParquet,
} from "./files/parquet-files.js";
export { repeatedKey } from "./files/repeated-key.js";
export { lineError, ROW_TOO_LARGE, RowErrors, type UnparsedRow } from "./files/row-errors.js";
export { type JsonRows, openRows, type RowOptions, requireColumns } from "./files/rows.js";
export { markAsText, type SpreadsheetValue, spreadsheetCsv, withoutTextMark } from "./files/spreadsheet.js";
export type { CellRow, Table } from "./files/table.js";
export { readText } from "./files/text.js";
export { endsInTotal, TOTAL_ROW } from "./files/total-row.js";
export { type Cells, ValueCells } from "./files/value-cells.js";
export { isObject } from "./is-object.js";
export { LIMITS, nestsTooDeep } from "./limits.js";
export { itemAt, valueFor } from "./lookup.js";
export { callerWords, commandLine, optionName, withFlagNames } from "./option-name.js";
export { quote } from "./quote.js";
export { didYouMean, listOf, notALabel } from "./suggest.js";
