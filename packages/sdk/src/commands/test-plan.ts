import type { Check } from "@decguard/audit";
import type { Capabilities } from "@decguard/backends";
import { type CaseInput, DecGuardError } from "@decguard/contracts";
import {
  type AuditSettings,
  auditSchema,
  didYouMean,
  type LoadedContract,
  listOf,
  loadDataset,
  PROPERTY_NAMES,
  type Properties,
  quote,
  sampleCases,
  shardOf,
} from "@decguard/contracts/internal";
import { type FuzzPlan, whyNotApplicable } from "@decguard/fuzz/internal";
import { segmentsOf } from "@decguard/reports/internal";
import type { ModelOptions } from "../model.js";
import { type DocumentOptions, requireKnown, requireWhole } from "../options.js";
import { jsonOutput } from "../output.js";

export interface TestOptions extends DocumentOptions, ModelOptions {
  /** `test` applies the golden gates, `fuzz` the properties, and `all` both. Default `test`. */
  mode?: "test" | "fuzz" | "all";
  /** Another file with the contract's columns, or the cases themselves. */
  dataset?: string | readonly CaseInput[];
  /** Model calls in flight, 1 to 256. Default the contract's. */
  maxConcurrency?: number;
  /** Whether the backend's health is checked first. Default true. */
  checkHealth?: boolean;
  /** Runs a seeded sample of this many cases, with the dataset's mix of labels. */
  sample?: number;
  /** Runs one part, counted from 1, and gives a report with no verdict for `runMerge`. */
  shard?: { index: number; count: number };
  /** Refuses a run that needs more model calls. What is left over goes to repeats and shrinking. */
  maxCalls?: number;
  /** Takes answers from the journal beside the JSON `output`, and asks only for the rest. */
  resume?: boolean;
  /** For the properties and the sample. Default the contract's `fuzz.seed`. */
  seed?: number;
  /** Runs only these of the enabled properties. */
  properties?: readonly string[];
  /** Whether failures are shrunk. Default the contract's `fuzz.minimize`. */
  minimize?: boolean;
  /** A file for the inputs of failing pairs, as golden cases in JSON Lines. */
  saveFailures?: string;
  /** Checks to run beside those of the contract's `audit`, or alone if it has none. */
  checks?: readonly Check[];
}

const usage = (message: string) => new DecGuardError("usage", message);

export function checkOptions(options: TestOptions): void {
  requireKnown(
    options,
    "mode",
    "dataset",
    "backend",
    "maxConcurrency",
    "checkHealth",
    "sample",
    "shard",
    "maxCalls",
    "resume",
    "seed",
    "properties",
    "minimize",
    "saveFailures",
    "checks",
  );
  const { mode = "test", shard, properties, minimize, saveFailures, seed, sample, checks } = options;
  if (!["test", "fuzz", "all"].includes(mode)) throw usage(`mode must be test, fuzz or all, not ${quote(mode)}`);
  requireWhole("--max-concurrency", options.maxConcurrency, 1, 256);
  requireWhole("--sample", sample, 1);
  requireWhole("--max-calls", options.maxCalls, 0);
  requireWhole("--seed", seed, -Infinity);
  requireWhole("N in --shard I/N", shard?.count, 1);
  requireWhole("I in --shard I/N", shard?.index, 1, shard?.count);
  if (options.resume && !jsonOutput(options)) throw usage("--resume needs the -o FILE.json of the run to go on from");
  if (checks?.length && (shard || mode === "fuzz"))
    throw usage("checks need the whole of a golden run: no shard, and not mode fuzz");
  if (/\.(csv|tsv|gz)$/i.test(saveFailures ?? ""))
    throw usage("--save-failures writes JSON Lines, so name a .jsonl file");
  const fuzzFlags = {
    "--property": properties,
    "--minimize": minimize,
    "--save-failures": saveFailures,
    "--seed": sample === undefined ? seed : undefined,
  };
  const [stray] = Object.entries(fuzzFlags).find(([, value]) => value !== undefined) ?? [];
  if (stray && mode === "test") throw usage(`${stray} is for the properties; add --all, or run decguard fuzz`);
}

/** The cases of this run, after sampling and sharding, and what the report says about them. */
export async function planCases(loaded: LoadedContract, options: TestOptions) {
  const { path, hash, cases: all } = await loadDataset(loaded, options.dataset);
  const { sample: size = Infinity, seed = loaded.contract.fuzz.seed, shard } = options;
  const whole = sampleCases(all, size, seed);
  // A key that cannot be grouped by should cost no model call.
  segmentsOf(whole, loaded.contract.evaluation.segment_by);

  const inShard = whole.map(({ id }) => !shard || shardOf(id, shard.count) === shard.index);
  const cases = whole.filter((_, position) => inShard[position]);
  const positions = () => inShard.flatMap((inside, position) => (inside ? position : []));
  return {
    whole,
    cases,
    dataset: {
      ...{ path, hash, n_cases: cases.length, n_labeled: cases.filter(({ expected }) => expected !== null).length },
      sample: whole.length < all.length ? { of: all.length, seed } : null,
    },
    shard: shard ? { index: shard.index, count: shard.count, of: whole.length, positions: positions() } : null,
  };
}

/** The properties to run, or nothing for a golden run. */
export function planProperties(
  loaded: LoadedContract,
  capabilities: Capabilities,
  options: TestOptions,
): FuzzPlan | undefined {
  const { contract, decision, baseDir } = loaded;
  const { mode = "test", seed = contract.fuzz.seed, minimize = contract.fuzz.minimize } = options;
  const only = [options.properties ?? []].flat();
  if (mode === "test") return undefined;
  const enabled = PROPERTY_NAMES.filter((name) => contract.properties[name]?.enabled);
  const unknown = only.find((name) => !enabled.some((other) => other === name));
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, enabled) || `; it enables ${listOf(enabled) || "none"}`;
    throw usage(`the contract does not enable the property ${quote(unknown)}${hint}`);
  }
  if (enabled.length === 0) {
    const message = "the contract enables no property; add one, such as properties: {typo: {max_flip_rate: 0.1}}";
    if (mode === "fuzz" || options.saveFailures) throw usage(message);
    options.onNotice?.(message);
    return undefined;
  }
  const names = only.length > 0 ? enabled.filter((name) => only.includes(name)) : enabled;
  const reasons = names.map((name) => whyNotApplicable(name, capabilities));
  // With golden gates beside them, properties that cannot apply are shown as skipped, unless none ever could.
  if (reasons.every(Boolean) && (mode === "fuzz" || !capabilities.seesInput)) {
    const lines = names.map((name, index) => `${name} is not applicable: ${reasons[index]}`);
    throw usage(["the properties cannot run on this backend", ...lines].join("\n  "));
  }
  const chosen = names.map((name) => [name, contract.properties[name]]);
  const properties: Properties = Object.fromEntries(chosen);
  return { decision, properties, fuzz: { ...contract.fuzz, seed, minimize }, baseDir, capabilities };
}

/** The contract's audit, or one of just the checks that were given in code. */
export function planAudit({ contract }: LoadedContract, { checks = [] }: TestOptions): AuditSettings | null {
  if (contract.audit || checks.length === 0) return contract.audit ?? null;
  const only = [...new Set(checks.map(({ name }) => name))];
  return { ...auditSchema.parse({ include_plugins: false }), only };
}
