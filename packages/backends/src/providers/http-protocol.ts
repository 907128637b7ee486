// The JSON of the protocol decguard.http/0.1, apart from how it travels.

import { itemAt } from "@decguard/contracts/internal";
import type { DecisionRequest } from "../request.js";

export const PROTOCOL = "decguard.http/0.1";

/** One request. `names` are the shown labels as the model knows them. */
export function protocolRequest(
  { caseId, decision: shown, input }: DecisionRequest,
  model: string | null,
  names: readonly string[],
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
