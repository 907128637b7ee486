import type { Capabilities } from "@decguard/backends";
import type { Answered, Question } from "@decguard/backends/internal";
import type { Case, FuzzSettings, Properties, Selection } from "@decguard/contracts/internal";
import { textOf } from "./fields.js";
import { PROBES } from "./noise.js";
import { openSource } from "./paraphrasers/registry.js";
import { changesOf } from "./plan.js";
import { applicable, rulesOf } from "./setup.js";

export interface FuzzPlan {
  decision: Selection;
  properties: Properties;
  fuzz: FuzzSettings;
  /** The folder that a paraphraser's paths and plugins are found from. */
  baseDir: string;
  capabilities: Capabilities;
}

/** Model calls beyond the golden ones, and calls to a paid paraphraser. */
export interface CallCount {
  /** Exact, but for paid paraphrases that turn out fewer or alike. */
  pairs: number;
  /** At most: `confirm_repeats` for every pair, or else the noise probe. */
  repeats: number;
  /** At most. */
  shrinking: number;
  paraphraser: number;
}

/** Calls no model and no paid paraphraser. `onPair` is told the question of each pair that is known beforehand. */
export async function countCalls(
  plan: FuzzPlan,
  cases: readonly (Pick<Case, "id" | "input"> & Answered)[],
  onPair?: (question: Question) => void,
): Promise<CallCount> {
  const { fuzz, properties, decision } = plan;
  const count = { pairs: 0, repeats: 0, shrinking: 0, paraphraser: 0 };
  const changed = new Set<string>();
  for (const rule of applicable(rulesOf(properties, fuzz, decision), plan.capabilities).toRun) {
    const paraphrase = rule.property === "paraphrase" ? properties.paraphrase : undefined;
    const source = paraphrase && (await openSource(paraphrase.source, plan.baseDir));
    const free = paraphrase && source?.free ? source.paraphrases(paraphrase.samples) : undefined;
    let withPairs = 0;
    for (const { id, input, result, answer } of cases) {
      let pairs = 0;
      if (paraphrase && !free) {
        if (textOf(input, fuzz.text_field)?.trim()) pairs = paraphrase.samples;
      } else {
        const changes = changesOf(rule, fuzz.seed, { case_id: id, input, result, answer }, free);
        if (typeof changes === "string") continue;
        pairs = changes.length;
        for (const { request } of changes) onPair?.({ caseId: id, ...request, variant: true });
      }
      if (pairs === 0) continue;
      count.pairs += pairs;
      withPairs++;
      changed.add(id);
    }
    if (source?.free === false) count.paraphraser = withPairs;
    if (fuzz.minimize && !paraphrase)
      count.shrinking += Math.min(withPairs, fuzz.max_minimized) * fuzz.max_minimize_calls;
  }
  // A case's original is repeated once for all its pairs.
  const { confirm_repeats: repeats } = fuzz;
  count.repeats = repeats > 0 ? repeats * (count.pairs + changed.size) : Math.min(PROBES, changed.size);
  return count;
}
