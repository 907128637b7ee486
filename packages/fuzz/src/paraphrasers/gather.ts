import { type Asker, pluginScrubber, withDeadline } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import {
  canonicalJson,
  isDecGuardError,
  mapConcurrently,
  messageOf,
  type PropertySettings,
} from "@decguard/contracts/internal";
import type { Step } from "../schema/step.js";
import type { PaidSource } from "./source.js";

export interface GatherOptions {
  settings: PropertySettings<"paraphrase">;
  seed: number;
  asker: Pick<Asker, "remember">;
  /** Calls in flight, and seconds for each. */
  concurrency: number;
  timeoutS: number;
  signal: AbortSignal | undefined;
  onGathered(): void;
}

/** Each case's paraphrases by its id, or the message of its failure. They go through the journal, as answers do. */
export async function gather(
  source: PaidSource,
  texts: ReadonlyMap<string, string>,
  options: GatherOptions,
): Promise<{ steps: Map<string, Step[]>; failures: Map<string, string> }> {
  const { settings, seed, asker, timeoutS, signal } = options;
  const scrub = pluginScrubber(settings.source);
  const count = settings.samples;
  const gathered = { steps: new Map<string, Step[]>(), failures: new Map<string, string>() };

  async function gatherOne([id, text]: [string, string]): Promise<void> {
    const key = canonicalJson(["paraphrase", settings.source, seed, count, id, text]);
    const compute = () => withDeadline(timeoutS, signal, ({ signal }) => source.steps(text, { count, seed, signal }));
    try {
      gathered.steps.set(id, await asker.remember(key, compute));
    } catch (error) {
      // DecGuard's own errors, such as a journal that cannot be written, end the run.
      if (isDecGuardError(error)) throw error;
      gathered.failures.set(id, scrub(messageOf(error)));
    }
    if (signal?.aborted) throw new DecGuardError("interrupted", "interrupted");
    options.onGathered();
  }

  try {
    await source.prepare?.();
    await mapConcurrently([...texts], options.concurrency, gatherOne);
    return gathered;
  } finally {
    await source.close?.();
  }
}
