import { DecGuardError } from "@decguard/contracts";
import { listOf } from "@decguard/contracts/internal";

export interface Described {
  name: string;
  type: string;
  labels: readonly string[];
}

/** Throws unless both describe one decision. `who` names the two, and `anyOrder` lets a choice's options move. */
export function requireSameDecision(a: Described, b: Described, who: string, { anyOrder = false } = {}): void {
  const labels = (d: Described) => (anyOrder && d.type === "choice" ? d.labels.toSorted() : d.labels);
  const key = (d: Described) => JSON.stringify([d.name, d.type, labels(d)]);
  if (key(a) === key(b)) return;
  const show = (d: Described) => `${d.name} (${d.type}: ${listOf(d.labels)})`;
  throw new DecGuardError("report", `${who} describe different decisions: ${show(a)} and ${show(b)}`);
}
