import { quote } from "@decguard/contracts/internal/reading";
import type { SpreadValue } from "@decguard/metrics/internal";
import { wrongType } from "./fields.js";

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
