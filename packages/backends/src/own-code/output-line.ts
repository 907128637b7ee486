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

/** An object that names no case, and has an `error` among other fields than these, is a line of a structured log. */
const FAILURE_FIELDS = ["error", "traceback", "stack", "case_id", "protocol", "model", "model_version", "metadata"];
/** So is one that names its case and has any of these. */
const LOG_FIELDS = ["level", "levelname", "severity", "logger", "event", "msg", "time", "timestamp", "ts"];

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
      const isPlain = Object.keys(json).every((field) => !has(field) || FAILURE_FIELDS.includes(field));
      const isAboutCase = has("case_id") && !LOG_FIELDS.some(has);
      const isFailure = has("error") && !fields.some(has) && (isPlain || isAboutCase);
      if (!isFailure && !fields.some(has)) return undefined;
      const id = json.case_id;
      const caseId = typeof id === "string" || typeof id === "number" ? String(id) : undefined;
      return { json, text, caseId, isPrefixed: start > 0, isFailure };
    }
    start = line.indexOf("{", start + 1);
  }
  return undefined;
}

/** Whether a line that is no reply was surely meant as one, and is not something that a model prints as it loads. */
export function isBrokenReply(line: string, fields: readonly string[], labels: readonly string[]): boolean {
  const text = line.trim();
  if (text.startsWith("{") && fields.some((field) => text.includes(field))) return true;
  const isLineOfIndentedJson = (name: string, value: RegExp) => {
    const key = `${JSON.stringify(name)}:`;
    return text.startsWith(key) && value.test(text.slice(key.length));
  };
  if (fields.some((field) => isLineOfIndentedJson(field, /./))) return true;
  if (labels.some((label) => isLineOfIndentedJson(label, /^ ?[01]\.\d/))) return true;

  function isDistribution(value: unknown): boolean {
    const shares = isObject(value) ? labels.map((label) => value[label]) : value;
    if (!Array.isArray(shares) || shares.length !== labels.length) return false;
    // Numbers that count up from 0 are the ids of the labels.
    return shares.every((p) => typeof p === "number" && p >= 0 && p <= 1) && shares.some((p, index) => p !== index);
  }
  const json = parsed(text) ?? parsed(text.replaceAll("'", '"'));
  const members = isObject(json) ? json : {};
  // A request that is printed back has a `decision`.
  if ("case_id" in members && ![...LOG_FIELDS, "decision"].some((field) => field in members)) return true;
  const named = [json, members.label, members.prediction, members.answer];
  return [json, ...Object.values(members)].some(isDistribution) || labels.some((label) => named.includes(label));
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
