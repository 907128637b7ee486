import { type Asker, pluginScrubber, withDeadline } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import {
  canonicalJson,
  type Evaluation,
  isDecGuardError,
  mapConcurrently,
  messageOf,
  type PropertySettings,
} from "@decguard/contracts/internal";
import type { Paraphrases } from "../plan.js";
import type { Step } from "../schema/step.js";
import type { PaidSource } from "./source.js";

interface GatherOptions {
  settings: PropertySettings<"paraphrase">;
  seed: number;
  asker: Pick<Asker, "remember">;
  evaluation: Pick<Evaluation, "max_concurrency" | "timeout_s">;
  signal?: AbortSignal | undefined;
  onParaphrased?: (() => void) | undefined;
}

export interface Gathered {
  of: Paraphrases;
  /** By case id, why the source gave nothing. */
  failures: Map<string, string>;
}

/** The paraphrases of these texts, which are keyed by case id. They go through the journal, as answers do. */
export async function gather(
  source: PaidSource,
  texts: ReadonlyMap<string, string>,
  { settings, seed, asker, evaluation, signal, onParaphrased }: GatherOptions,
): Promise<Gathered> {
  const scrub = pluginScrubber(settings.source);
  const count = settings.samples;
  const steps = new Map<string, Step[]>();
  const failures = new Map<string, string>();

  async function gatherOne([id, text]: [string, string]): Promise<void> {
    const key = canonicalJson(["paraphrase", settings.source, seed, count, id, text]);
    const compute = () =>
      withDeadline(evaluation.timeout_s, signal, ({ signal }) => source.steps(text, { count, seed, signal }));
    try {
      steps.set(id, await asker.remember(key, compute));
    } catch (error) {
      // DecGuard's own errors, such as a journal that cannot be written, end the run.
      if (isDecGuardError(error)) throw error;
      failures.set(id, scrub(messageOf(error)));
    }
    if (signal?.aborted) throw new DecGuardError("interrupted", "interrupted");
    onParaphrased?.();
  }

  try {
    await source.prepare?.();
    await mapConcurrently([...texts], evaluation.max_concurrency, gatherOne);
    return { of: ({ case_id }) => steps.get(case_id) ?? [], failures };
  } finally {
    await source.close?.();
  }
}
