import type { DocumentOptions, TestOptions } from "@decguard/sdk";
import type { Combination } from "@decguard/sdk/internal";
import { Option } from "clipanion";
import { AskingCommand } from "../asking-command.js";
import type { Sdk } from "../command.js";
import { showCounts } from "../dry-run.js";
import { DEFAULT_CONTRACT, numberFlag, shardFlag } from "../flags.js";
import type { Host } from "../host.js";
import { runSeveral } from "../several-runs.js";

/** What `test` and `fuzz` share, which is nearly every flag. */
export abstract class ModelRunCommand extends AskingCommand {
  contracts = Option.Rest();
  dataset = Option.Array("-d,--dataset", { description: "Read the cases from this file instead (repeats)" });
  backends = Option.Array("-b,--backend", [], {
    description: "Ask this declared backend instead of the default (repeats)",
  });
  maxConcurrency = Option.String("--max-concurrency", { description: "Model calls in flight at once" });
  healthcheck = Option.Boolean("--healthcheck", true, {
    description: "Check the backend first; --no-healthcheck skips it",
  });
  sample = Option.String("--sample", {
    description: "Run a seeded sample of this many cases, with the same label mix",
  });
  shard = Option.String("--shard", { description: "Run part I of N, written I/N, for decguard merge" });
  dryRun = Option.Boolean("--dry-run", false, { description: "Count the model calls, and make none" });
  maxCalls = Option.String("--max-calls", { description: "Make at most this many model calls, or refuse to start" });
  maxCost = Option.String("--max-cost", { description: "Stop before the call that would take the cost past this" });
  cache = Option.String("--cache", { description: "Reuse the answers in this folder, and add the new ones" });
  cacheKey = Option.String("--cache-key", { description: "Reuse only the answers that were cached under this text" });
  spotCheck = Option.String("--spot-check", {
    description: "Stored answers to ask again: 10 by default with --cache; 0 trusts them",
  });
  resume = Option.Boolean("--resume", false, { description: "Go on from the journal beside the JSON --output" });
  seed = Option.String("--seed", { description: "Seed for the properties, the sample and the order of cases" });
  property = Option.Array("-p,--property", { description: "Run only this enabled property (repeats)" });
  minimize = Option.Boolean("--minimize", { description: "Shrink failures; --no-minimize does not" });
  saveFailures = Option.String("--save-failures", { description: "Write failing inputs to this file as golden cases" });

  protected abstract ownOptions(): Pick<TestOptions, "mode" | "untilSure">;

  /** The one run that there is, when there are not several. */
  #only: Combination | undefined;

  make(sdk: Sdk, options: DocumentOptions) {
    if (!this.#only) throw new RangeError("a run was made before it was planned");
    return sdk.runTest(this.#only.contract, { ...options, ...this.#only.options });
  }

  protected override storedAt(sdk: Sdk): string | undefined {
    return this.#only && sdk.jsonOutput(this.#only.options);
  }

  override async run(sdk: Sdk, host: Host): Promise<number> {
    const exitCodeOf = this.exitCodeRule();
    const contracts = this.contracts.length > 0 ? this.contracts : [DEFAULT_CONTRACT];
    const plan = await sdk.planEach(contracts, this.backends, {
      ...this.#options(),
      output: this.output,
      failOnWarn: this.failOnWarn,
    });
    if (this.dryRun) return showCounts(plan, sdk, host, this.format);
    if (plan.combinations.length > 1) return runSeveral(plan, sdk, host, this.chosenFormat(), exitCodeOf);
    this.#only = plan.combinations[0];
    return super.run(sdk, host);
  }

  #options(): TestOptions {
    return {
      ...this.ownOptions(),
      dataset: this.dataset,
      maxConcurrency: numberFlag("--max-concurrency", this.maxConcurrency),
      checkHealth: this.healthcheck,
      sample: numberFlag("--sample", this.sample),
      shard: shardFlag(this.shard),
      maxCalls: numberFlag("--max-calls", this.maxCalls),
      maxCost: numberFlag("--max-cost", this.maxCost),
      cache: this.cache,
      cacheKey: this.cacheKey,
      spotCheck: numberFlag("--spot-check", this.spotCheck),
      resume: this.resume,
      seed: numberFlag("--seed", this.seed),
      properties: this.property,
      minimize: this.minimize,
      saveFailures: this.saveFailures,
      ...this.codeOptions(),
    };
  }
}
