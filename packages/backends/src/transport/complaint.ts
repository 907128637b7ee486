// What a server says when a call fails, in the shapes that the common APIs, gateways and web frameworks use.

import { isUtf8 } from "node:buffer";
import { isObject, nestsTooDeep, valueAt } from "@decguard/contracts/internal";

/** All of it is the server's own text, which may hold anything, a credential too. */
export interface Complaint {
  /** Empty when the server gave no reason. */
  message: string;
  /** The HTTP status that the error names for itself. */
  status?: number | undefined;
  /** Whether a content filter stopped the call. */
  isFiltered?: boolean;
}

/** The complaint in the body of a response whose status is an error. A web page holds none. */
export function complaintInBody(body: Buffer | undefined): Complaint | undefined {
  if (!body || !isUtf8(body)) return undefined;
  const text = body.toString().trim();
  const json = parsed(text);
  if (typeof json === "string" || typeof json === "object") return complaintOf(valueAt(json, ["error"]), json);
  const isMarkupOrBrokenJson = /^(<|\{|\[\s*[[{"])|<(!doctype|html|body)\b/i.test(text);
  return isMarkupOrBrokenJson ? undefined : { message: text };
}

/** The complaint in the JSON of a 2xx response. A gateway that has sent its status can report a failure only there. */
export function complaintInAnswer(json: unknown): Complaint | undefined {
  for (const error of [valueAt(json, ["error"]), valueAt(json, ["choices", 0, "error"])]) {
    if (typeof error !== "string" && !isObject(error)) continue;
    const complaint = complaintOf(error);
    // Some servers write an empty error into every answer.
    if (complaint.message !== "" || complaint.status !== undefined) return complaint;
  }
  return undefined;
}

/** Errors that have a name in place of a number. */
const NAMED_STATUSES = new Map<unknown, number>([
  ["invalid_api_key", 401],
  ["authentication_error", 401],
  ["insufficient_quota", 429],
  ["rate_limit_exceeded", 429],
  ["rate_limit_error", 429],
  ["server_error", 500],
  ["api_error", 500],
  ["overloaded_error", 503],
]);

const FILTER_CODES: unknown[] = ["content_filter", "content_policy_violation"];

/** `body` is what holds the error, and may have the message beside it. */
function complaintOf(error: unknown, body?: unknown): Complaint {
  const codes = ["code", "status", "status_code", "type"].map((key) => valueAt(error, [key]));
  const statuses = codes.map((code) => NAMED_STATUSES.get(code) ?? (isErrorStatus(code) ? Number(code) : undefined));
  // OpenRouter's moderation has no code of its own.
  const isFlagged = valueAt(error, ["metadata", "flagged_input"]) !== undefined;
  return {
    message: messageIn(body) || messageIn(error),
    status: statuses.find((status) => status !== undefined),
    isFiltered: isFlagged || codes.some((code) => FILTER_CODES.includes(code)),
  };
}

const isErrorStatus = (code: unknown) =>
  (typeof code === "number" || typeof code === "string") && /^[45]\d\d$/.test(String(code));

/** The most telling first: beside a `message`, an `error` is often just the name of the status. */
const MESSAGE_KEYS = ["message", "Message", "msg", "detail", "error_description", "error", "errors", "title"];

/** Only the fields that are meant to be read. Others, such as FastAPI's `input`, repeat the request. */
function messageIn(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(messageIn).filter(Boolean).join("; ");
  if (!isObject(value)) return "";
  const message = MESSAGE_KEYS.map((key) => messageIn(value[key])).find(Boolean) ?? "";
  const field = fieldIn(value);
  // OpenRouter's own message says only that its upstream failed.
  const upstream = valueAt(value, ["metadata", "raw"]);
  const cause = typeof upstream === "string" ? complaintInBody(Buffer.from(upstream))?.message : undefined;
  return [message.includes(field) ? "" : field, message, cause].filter(Boolean).join(": ");
}

/** The part of the request that an error is about. */
function fieldIn({ param, loc }: Record<string, unknown>): string {
  if (typeof param === "string") return param;
  return Array.isArray(loc) ? loc.filter((step) => typeof step !== "object").join(".") : "";
}

function parsed(text: string): unknown {
  try {
    const json: unknown = JSON.parse(text);
    return nestsTooDeep(json) ? undefined : json;
  } catch {
    return undefined;
  }
}
