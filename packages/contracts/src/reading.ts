// The part of `internal` that loads neither zod nor yaml, so that a thread which only reads records starts sooner.
export { fileFault, isDecGuardError, messageOf } from "./errors.js";
export { type JsonRow, parseJsonRow } from "./files/json-rows.js";
export { fold, nameFinder } from "./files/names.js";
export { NumberColumn } from "./files/numbers.js";
export { lineError, ROW_TOO_LARGE, RowErrors } from "./files/row-errors.js";
export { isDataFile, type JsonRows, openRows, requireColumns, type Table, type TableRow } from "./files/rows.js";
export { readText } from "./files/text.js";
export { isObject } from "./is-object.js";
export { LIMITS, nestsTooDeep } from "./limits.js";
export { itemAt, valueFor } from "./lookup.js";
export { callerWords, optionName, withFlagNames } from "./option-name.js";
export { quote } from "./quote.js";
export { didYouMean, listOf, notALabel } from "./suggest.js";
