import { isObject } from "@decguard/contracts/internal";

export interface ReplyLine {
  json: Record<string, unknown>;
  /** The JSON as it was written. */
  text: string;
  /** The request that it says it answers, if it says so. */
  caseId: string | undefined;
  /** Other text stood before it: a print with no line break, unless this is a log line that quotes a reply. */
  isPrefixed: boolean;
  /** It holds an `error` in place of an answer. */
  isFailure: boolean;
}

/** An object that has an `error` among other fields than these is a line of a structured log. */
const FAILURE_FIELDS = ["error", "case_id", "protocol", "model", "model_version", "metadata"];

/** Bounds the work on a long line that is full of braces. */
const MOST_STARTS = 20;

/** The reply in a line of a command's output: a JSON object that ends the line and has one of these fields or an error. */
export function replyIn(line: string, fields: readonly string[]): ReplyLine | undefined {
  let start = line.indexOf("{");
  for (let tries = 0; start >= 0 && tries < MOST_STARTS; tries++) {
    const text = line.slice(start);
    const json = parsed(text);
    if (isObject(json)) {
      const has = (field: string) => (json[field] ?? null) !== null;
      const isFailure =
        has("error") &&
        Object.keys(json)
          .filter(has)
          .every((field) => FAILURE_FIELDS.includes(field));
      if (!isFailure && !fields.some(has)) return undefined;
      const id = json.case_id;
      const caseId = typeof id === "string" || typeof id === "number" ? String(id) : undefined;
      return { json, text, caseId, isPrefixed: start > 0, isFailure };
    }
    start = line.indexOf("{", start + 1);
  }
  return undefined;
}

/** Python writes NaN and Infinity, which JSON lacks. Such a line is still the reply, and its reader refuses the value. */
function parsed(text: string): unknown {
  for (const attempt of [text, text.replace(/(?<=[:,[] ?)(NaN|-?Infinity)(?=[,}\]])/g, '"$1"')]) {
    try {
      return JSON.parse(attempt);
    } catch {
      // It is not JSON in this spelling.
    }
  }
  return undefined;
}
