import { byLabel, isObject, itemAt, LIMITS, messageOf, nestsTooDeep } from "@decguard/contracts/internal";
import { readDistribution, selectLabel } from "@decguard/policy/internal";
import type { BackendInfo } from "./backend-info.js";
import type { Reply } from "./driver.js";
import { InvalidResponse } from "./errors.js";
import { redact, type Scrub } from "./redact.js";
import type { DecisionRequest } from "./request.js";
import type { DecisionResult } from "./result.js";

export interface ReplyRules {
  /** The contract's. */
  labels: readonly string[];
  tolerance: number;
  info: BackendInfo;
  scrub: Scrub;
}

/** Validates a reply and maps it back to the contract's labels. The result shares no object with the reply. */
export function readReply(
  { prediction, latencyMs }: Reply,
  { caseId, decision }: Pick<DecisionRequest, "caseId" | "decision">,
  { labels, tolerance, info, scrub }: ReplyRules,
): DecisionResult {
  if (!isObject(prediction)) throw new InvalidResponse("the answer must be an object with probabilities");
  if (prediction.probabilities === undefined) throw new InvalidResponse("the answer has no probabilities");
  const shown = readDistribution(prediction.probabilities, decision.labels, tolerance);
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
    backend: info.name,
    provider: info.provider,
    model: readName(prediction.model, "model", scrub) ?? info.model,
    model_version: readName(prediction.modelVersion, "model version", scrub) ?? info.model_version,
    latency_ms: latencyMs,
    metadata: readMetadata(prediction.metadata, scrub),
  };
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
