import type { DocumentOptions, TestOptions } from "@decguard/sdk";
import { Option } from "clipanion";
import { DocumentCommand, type Sdk } from "../command.js";
import { inertLines } from "../errors.js";
import { DEFAULT_CONTRACT, numberFlag, shardFlag } from "../flags.js";
import type { Host } from "../host.js";

/** What `test` and `fuzz` share, which is all but the mode. */
export abstract class ModelRunCommand extends DocumentCommand {
  contract = Option.String({ required: false });
  dataset = Option.String("-d,--dataset", { description: "Read the cases from this file instead" });
  backend = Option.String("-b,--backend", { description: "Ask this declared backend instead of the default" });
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
  resume = Option.Boolean("--resume", false, { description: "Go on from the journal beside the JSON --output" });
  seed = Option.String("--seed", { description: "Seed for the properties and the sample" });
  property = Option.Array("-p,--property", { description: "Run only this enabled property (repeats)" });
  minimize = Option.Boolean("--minimize", { description: "Shrink failures; --no-minimize does not" });
  saveFailures = Option.String("--save-failures", { description: "Write failing inputs to this file as golden cases" });

  protected abstract mode(): TestOptions["mode"];

  make(sdk: Sdk, options: DocumentOptions) {
    return sdk.runTest(this.contract ?? DEFAULT_CONTRACT, { ...options, ...this.#options() });
  }

  override async run(sdk: Sdk, host: Host): Promise<number> {
    if (!this.dryRun) return super.run(sdk, host);
    const calls = await sdk.countCalls(this.contract ?? DEFAULT_CONTRACT, { ...this.#options(), output: this.output });
    const lines = [
      `${calls.most > calls.cases ? "up to " : ""}${calls.most} model calls${calls.checks ? ", and any that checks make" : ""}; none was made`,
      `  ${calls.cases} for the cases`,
      calls.pairs > 0 && `  ${calls.pairs} for the properties`,
      calls.repeats > 0 && `  up to ${calls.repeats} to ask failures again`,
      calls.shrinking > 0 && `  up to ${calls.shrinking} to shrink failures`,
      calls.paraphraser > 0 && `  and ${calls.paraphraser} calls to the paraphraser`,
      calls.checks &&
        `  the audit's ${calls.checks.join(", ")} may ask the model too, which cannot be counted; --max-calls limits it`,
    ];
    await host.out(
      this.format === "json" ? `${JSON.stringify(calls)}\n` : inertLines(lines.filter(Boolean).join("\n")),
    );
    return 0;
  }

  #options(): TestOptions {
    return {
      mode: this.mode(),
      dataset: this.dataset,
      backend: this.backend,
      maxConcurrency: numberFlag("--max-concurrency", this.maxConcurrency),
      checkHealth: this.healthcheck,
      sample: numberFlag("--sample", this.sample),
      shard: shardFlag(this.shard),
      maxCalls: numberFlag("--max-calls", this.maxCalls),
      resume: this.resume,
      seed: numberFlag("--seed", this.seed),
      properties: this.property,
      minimize: this.minimize,
      saveFailures: this.saveFailures,
    };
  }
}
