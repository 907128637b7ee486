import type { Asker, CallError } from "@decguard/backends/internal";
import type { Evaluation, Properties } from "@decguard/contracts/internal";
import { textOf } from "../fields.js";
import type { Rule } from "../judge/rule.js";
import { type Gathered, gather } from "../paraphrasers/gather.js";
import { openSource } from "../paraphrasers/registry.js";
import { changesOf } from "../plan.js";
import type { PropertiesBlock } from "../schema/block.js";
import type { Pair } from "../schema/pair.js";
import type { AnsweredCase } from "../setup.js";
import type { Sent } from "./attempt.js";

export interface Paraphrasing {
  /** The contract's, which name the paraphraser. A report holds too little of its settings, and never loads a plugin. */
  properties: Properties;
  evaluation: Pick<Evaluation, "max_concurrency" | "timeout_s">;
  /** Where a paraphraser's paths and plugins are found from. */
  baseDir: string;
  asker: Asker;
  signal?: AbortSignal | undefined;
}

interface Chosen {
  pair: Pair;
  rule: Rule;
  original: AnsweredCase;
}

/** A pair has no steps when its case never got a paraphrase. This asks for one again, or says why there is none. */
export async function remakeParaphrases(
  chosen: readonly Chosen[],
  block: PropertiesBlock,
  paraphrasing: Paraphrasing,
): Promise<Map<Pair, { example?: Sent; error?: CallError }>> {
  const unmade = chosen.filter(({ pair }) => pair.property === "paraphrase" && pair.steps.length === 0);
  if (unmade.length === 0) return new Map();
  const { of, failures } = await paraphrasesFor(unmade, block, paraphrasing);

  function remake({ pair, rule, original }: Chosen): { example?: Sent; error?: CallError } {
    const changes = failures.get(pair.case_id) ?? changesOf(rule, block.seed, original, of);
    const [change] = typeof changes === "string" ? [] : changes;
    if (change) return { example: { steps: change.steps, input: change.request.input, labels: pair.labels } };
    return { error: { kind: "unavailable", message: `there is no paraphrase to send: ${changes}` } };
  }
  return new Map(unmade.map((one) => [one.pair, remake(one)]));
}

async function paraphrasesFor(
  unmade: readonly Chosen[],
  { seed, fuzz }: PropertiesBlock,
  paraphrasing: Paraphrasing,
): Promise<Gathered> {
  const settings = paraphrasing.properties.paraphrase;
  if (!settings) {
    const failures = new Map(unmade.map(({ pair }) => [pair.case_id, "the contract has no paraphraser"]));
    return { of: () => [], failures };
  }
  const source = await openSource(settings.source, paraphrasing.baseDir);
  if (source.free) return { of: source.paraphrases(settings.samples), failures: new Map() };
  const texts = new Map(
    unmade.map(({ original }) => [original.case_id, textOf(original.input, fuzz.text_field) ?? ""]),
  );
  return gather(source, texts, { ...paraphrasing, settings, seed });
}
