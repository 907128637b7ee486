// What OpenAI's chat and decisions APIs have in common.

import type { Input } from "@decguard/contracts";
import type { JsonResponse } from "../transport/endpoint.js";
import { usageFigures } from "../usage.js";
import { member } from "./answer-shapes.js";

export interface OpenAiSettings {
  instructions?: string | undefined;
  label_map?: Record<string, string> | undefined;
  extra_body?: Record<string, unknown> | undefined;
}

/** A request's body. `extraBody` adds to the `fields`, replaces them or removes them, but has no say in the `question`. */
export function requestText(fields: object, extraBody: object | undefined, question: object): string {
  const kept = Object.entries({ ...fields, ...extraBody }).filter(([, value]) => value !== null);
  return JSON.stringify({ ...Object.fromEntries(kept), ...question });
}

export const textOf = (input: Input) => (typeof input === "string" ? input : JSON.stringify(input));

/** What a response says of the call, for a result's metadata. */
export function callFacts({ json, headers }: JsonResponse) {
  const usage = member(json, "usage");
  return {
    request_id: member(json, "id") ?? headers["x-request-id"],
    upstream_provider: member(json, "provider") ?? undefined,
    usage: usage ? usageFigures({ metadata: { usage } }) : undefined,
  };
}
