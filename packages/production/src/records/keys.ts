import { quote } from "@decguard/contracts/internal/reading";
import type { SpreadValue } from "@decguard/metrics/internal";
import { BadRow, wrongType } from "./fields.js";

/** The fields that are segment keys as they are written. A metadata key of the same name comes first. */
export const SEGMENT_FIELDS = ["model", "model_version", "backend"] as const;

/** Two more keys, as the record's reader made them out: a record need not say which label was selected. */
interface Derived {
  selected: string | undefined;
  action: string | undefined;
}

/** A segment's value is stored in the report, which must not become a copy of what users wrote. */
const LONGEST_SEGMENT_VALUE = 1000;

/** What a record has for a segment key or a feature. */
export function valueOfKey(
  key: string,
  row: Record<string, unknown>,
  metadata: Record<string, unknown> | undefined,
  derived: Derived,
): unknown {
  return (
    (metadata && Object.hasOwn(metadata, key) ? metadata[key] : undefined) ??
    (key === "selected" || key === "action" ? derived[key] : undefined) ??
    (SEGMENT_FIELDS.some((field) => field === key) ? row[key] : undefined)
  );
}

/** As text, so that `2` in JSON and in a table are one group. */
export function readSegment(
  key: string,
  row: Record<string, unknown>,
  metadata: Record<string, unknown> | undefined,
  derived: Derived,
) {
  const value = valueOfKey(key, row, metadata, derived);
  if (value === undefined || value === null) return undefined;
  if (typeof value === "object") throw wrongType(`the segment key ${quote(key)}`, value, "text, a number or a boolean");
  const text = typeof value === "string" ? value : String(value);
  if (text.length <= LONGEST_SEGMENT_VALUE) return text;
  const size = `${text.length} characters, and the limit is ${LONGEST_SEGMENT_VALUE}`;
  throw new BadRow(`the segment key ${quote(key)} has a value of ${size}; segment by a key that names a group`);
}

/** Codes such as 007 are text on purpose. */
const NUMBER = /^[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const FLAG = /^(?:true|false)$/i;

/** A feature's value, the same whether a file has it typed or as text. */
export function readFeature(key: string, value: unknown): SpreadValue {
  if (value === undefined || value === null || Number.isNaN(value)) return undefined;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (typeof value === "object") throw wrongType(`the feature ${quote(key)}`, value, "text, a number or a boolean");
  const text = String(value).trim();
  if (NUMBER.test(text) && Number.isFinite(Number(text))) return Number(text);
  if (text.toLowerCase() === "nan") return undefined;
  return FLAG.test(text) ? text.toLowerCase() : text || undefined;
}
