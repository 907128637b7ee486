// The JSON of the protocol decguard.http/0.1, apart from how it travels.

import type { AnswerForm } from "@decguard/contracts";
import { itemAt } from "@decguard/contracts/internal";
import type { DecisionRequest } from "../request.js";
import { type ReplyReader, replyReader, replySchema } from "./http-reply.js";

export const PROTOCOL = "decguard.http/0.1";

/** One request. `names` are the shown labels as the model knows them. */
export function protocolRequest(
  { caseId, decision: shown, input }: DecisionRequest,
  model: string | null,
  names: readonly string[] = shown.labels,
): object {
  const described = Object.entries(shown.descriptions ?? {});
  const renamed = described.map(([label, meaning]) => [itemAt(names, shown.labels.indexOf(label)), meaning]);
  const decision = {
    name: shown.name,
    type: shown.type,
    labels: names,
    descriptions: shown.descriptions && Object.fromEntries(renamed),
  };
  return { protocol: PROTOCOL, case_id: caseId, model, decision, input };
}

/** Reads the replies of a model that keeps to the protocol, and has no settings with which to say otherwise. */
export function protocolReader(labels: readonly string[], answers: AnswerForm = "distribution"): ReplyReader {
  return replyReader(replySchema.parse({ answers }), labels, { ownShape: false });
}
