import {
  type Answering,
  byLabel,
  givesAtLeast,
  isObject,
  itemAt,
  LIMITS,
  messageOf,
  nestsTooDeep,
  notALabel,
  quote,
} from "@decguard/contracts/internal";
import { readDistribution, selectLabel } from "@decguard/policy/internal";
import type { BackendInfo } from "./backend-info.js";
import type { Reply } from "./driver.js";
import { InvalidResponse } from "./errors.js";
import { fromPositive } from "./providers/answer-shapes.js";
import { redact, type Scrub } from "./redact.js";
import { type DecisionRequest, isRegression, type ShownDecision } from "./request.js";
import type { Answer, DecisionResult, PartialAnswer } from "./result.js";

export interface ReplyRules extends Answering {
  /** The contract's. */
  labels: readonly string[];
  tolerance: number;
  info: BackendInfo;
  scrub: Scrub;
}

type Asked = Pick<DecisionRequest, "caseId" | "decision">;

/** Ends the message for an answer that has no distribution. */
export const PARTIAL_ANSWERS_HINT = "for a model that gives only a label, set answers: label or answers: confidence";

/** Validates a reply and maps it back to the contract's labels. The answer shares no object with the reply. */
export function readReply(reply: Reply, asked: Asked, rules: ReplyRules): Answer {
  if (isRegression(asked.decision)) return { value: readValue(reply) };
  if (givesAtLeast(rules, "distribution")) return { result: readResult(reply, asked, rules) };
  return { answer: readPartialAnswer(reply, asked, rules) };
}

function readValue({ prediction }: Reply): number {
  const value = isObject(prediction) ? prediction.value : undefined;
  // Adding 0 turns -0 into 0.
  if (typeof value === "number" && Number.isFinite(value)) return value + 0;
  if (isScalar(value)) throw new InvalidResponse(`the answer's value is ${quote(value)}, not a finite number`);
  throw new InvalidResponse("the task is a regression, and the answer has no number as its value");
}

export function readResult(
  { prediction, latencyMs }: Reply,
  { caseId, decision }: Asked,
  rules: ReplyRules,
): DecisionResult {
  const { labels, tolerance } = rules;
  if (!isObject(prediction)) throw new InvalidResponse("the answer must be an object with probabilities");
  if (prediction.probabilities === undefined)
    throw new InvalidResponse(`the answer has no probabilities; ${PARTIAL_ANSWERS_HINT}`);
  const shown = readDistribution(byShownLabel(prediction.probabilities, decision), decision.labels, tolerance);
  if (typeof shown === "string") throw new InvalidResponse(shown);
  const distribution = shown.slice();
  // Adding 0 turns -0, which JSON cannot hold, into 0.
  for (let index = 0; index < shown.length; index++) {
    distribution[itemAt(decision.positions, index)] = itemAt(shown, index) + 0;
  }
  const selected = selectLabel(distribution);
  return {
    case_id: caseId,
    decision: decision.name,
    probabilities: byLabel(distribution, labels),
    selected: itemAt(labels, selected),
    confidence: itemAt(distribution, selected),
    ...readOrigin(prediction, latencyMs, rules),
  };
}

/** One number is the probability of the positive label, which only a `noul` decision has. */
function byShownLabel(probabilities: unknown, decision: ShownDecision): unknown {
  const isOfPositive = typeof probabilities === "number" && decision.type === "noul";
  return isOfPositive ? fromPositive(probabilities, decision) : probabilities;
}

/** Reads as much as the backend says that it gives. More is passed over, so that all its answers have one form. */
function readPartialAnswer(
  { prediction, latencyMs }: Reply,
  { caseId, decision }: Asked,
  rules: ReplyRules,
): PartialAnswer {
  if (!isObject(prediction)) throw new InvalidResponse("the answer must be an object with selected");
  const shownAt = readSelected(prediction.selected, decision.labels, rules.scrub);
  return {
    case_id: caseId,
    decision: decision.name,
    selected: itemAt(rules.labels, itemAt(decision.positions, shownAt)),
    confidence: givesAtLeast(rules, "confidence") ? readConfidence(prediction.confidence) : null,
    ...readOrigin(prediction, latencyMs, rules),
  };
}

function readSelected(selected: unknown, shown: readonly string[], scrub: Scrub): number {
  if (selected === undefined || selected === null) throw new InvalidResponse("the answer has no selected label");
  if (!isScalar(selected)) throw new InvalidResponse("the answer's selected must be one label");
  const position = shown.indexOf(String(selected));
  // The message shortens the text, and a credential that was cut short would no longer be recognised.
  if (position < 0) throw new InvalidResponse(`selected: ${notALabel(scrub(String(selected)), shown)}`);
  return position;
}

function readConfidence(confidence: unknown): number {
  // Adding 0 turns -0 into 0.
  if (typeof confidence === "number" && confidence >= 0 && confidence <= 1) return confidence + 0;
  if (confidence === undefined || confidence === null) {
    throw new InvalidResponse("the answer has no confidence; for a model that gives none, set answers: label");
  }
  const shown = isScalar(confidence) ? quote(confidence) : "an object";
  throw new InvalidResponse(`the confidence is ${shown}, not a number from 0 to 1`);
}

/** What every form of answer says about the call that it came from. */
function readOrigin(prediction: Record<string, unknown>, latencyMs: number | null, { info, scrub }: ReplyRules) {
  return {
    backend: info.name,
    provider: info.provider,
    model: readName(prediction.model, "model", scrub) ?? info.model,
    model_version: readName(prediction.modelVersion, "model version", scrub) ?? info.model_version,
    latency_ms: latencyMs,
    metadata: readMetadata(prediction.metadata, scrub),
  };
}

/** JSON may give a label such as `3` or `true` without quotes. */
export function isScalar(value: unknown): value is string | number | boolean {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}

function readName(value: unknown, what: string, scrub: Scrub): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === "string" || typeof value === "number") return scrub(String(value));
  throw new InvalidResponse(`the answer's ${what} must be text`);
}

/** A redacted copy, as it will read once it has been stored. */
export function readMetadata(metadata: unknown, scrub: Scrub): Record<string, unknown> {
  return metadata === undefined || metadata === null ? {} : redact(asJsonObject(metadata), scrub);
}

/** Leaves room for the levels of the report around it. */
const METADATA_LEVELS = LIMITS.nesting / 2;

export function asJsonObject(metadata: unknown): Record<string, unknown> {
  let json: string;
  try {
    json = JSON.stringify(metadata) ?? "null";
  } catch (error) {
    throw new InvalidResponse(`the answer's metadata is not JSON: ${messageOf(error).split("\n")[0]}`);
  }
  if (json.length > LIMITS.responseBytes) throw new InvalidResponse("the answer's metadata is larger than 8 MB");
  const copy: unknown = JSON.parse(json);
  if (!isObject(copy)) throw new InvalidResponse("the answer's metadata must be an object");
  if (nestsTooDeep(copy, METADATA_LEVELS)) {
    throw new InvalidResponse(`the answer's metadata is nested more than ${METADATA_LEVELS} levels deep`);
  }
  return copy;
}
