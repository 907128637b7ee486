import type { Capabilities } from "@decguard/backends";
import type { Runner } from "@decguard/backends/internal";
import {
  type AuditSettings,
  auditSchema,
  defaultAuditThreshold,
  didYouMean,
  type LoadedContract,
  listOf,
  loadDataset,
  namesFiles,
  optionName,
  PROPERTY_NAMES,
  type Properties,
  quote,
  sampleCases,
  shardOf,
} from "@decguard/contracts/internal";
import { applicable, type FuzzPlan, rulesOf, shrinkWorkerFile } from "@decguard/fuzz/internal";
import { originOf, requireSegmentable } from "@decguard/judge/internal";
import { requireEnoughAnswers } from "../contract/enough-answers.js";
import { prepareAudit } from "../golden-audit.js";
import { namesCode } from "../model/own-code.js";
import { usageError } from "../option-schema.js";
import type { TestOptions } from "./options.js";

export type PlannedRun = Awaited<ReturnType<typeof planRun>>;

/** What a run is going to ask, with the audit's files read. It refuses a run that its backend cannot serve. */
export async function planRun(loaded: LoadedContract, runner: Runner, options: TestOptions) {
  const { mode, seed = loaded.contract.fuzz.seed } = options;
  const { capabilities } = runner;
  const { cases, whole, dataset, shard } = await planCases(loaded, options);
  const fuzzPlan = planProperties(loaded, capabilities, options);
  requireEnoughAnswers(loaded, capabilities, { golden: mode !== "fuzz", properties: fuzzPlan?.properties ?? {} });
  const auditSettings = planAudit(loaded, options);
  // A shard leaves the audit to the merge, so it plans no call for it.
  const live = shard ? undefined : { capabilities, seed };
  const audit =
    auditSettings && mode !== "fuzz"
      ? await prepareAudit(loaded, auditSettings, whole, { ...options, live })
      : undefined;
  return { loaded, runner, cases, dataset, shard, fuzzPlan, auditSettings, audit };
}

/** The cases of this run, after sampling and sharding, and what the report says about them. */
export async function planCases(loaded: LoadedContract, options: TestOptions) {
  const { path, hash, cases: all } = await loadDataset(loaded, options.dataset, options.onNotice);
  const { sample: size = Infinity, seed = loaded.contract.fuzz.seed, shard } = options;
  const whole = sampleCases(all, size, seed);
  requireSegmentable(whole, loaded.contract.evaluation.segment_by);

  const inShard = whole.map(({ id }) => !shard || shardOf(id, shard.count) === shard.index);
  const cases = whole.filter((_, position) => inShard[position]);
  const positions = () => inShard.flatMap((inside, position) => (inside ? position : []));
  return {
    whole,
    cases,
    dataset: {
      path,
      hash,
      n_cases: cases.length,
      n_labeled: cases.filter(({ expected }) => expected !== null).length,
      sample: whole.length < all.length ? { of: all.length, seed } : null,
    },
    shard: shard ? { index: shard.index, count: shard.count, of: whole.length, positions: positions() } : null,
  };
}

/** The properties to run, or nothing for a golden run. */
function planProperties(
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
    throw usageError(`the contract does not enable the property ${quote(unknown)}${hint}`);
  }
  if (enabled.length === 0) {
    const message = "the contract enables no property; add one, such as properties: {typo: {max_flip_rate: 0.1}}";
    if (mode === "fuzz" || options.saveFailures) throw usageError(message);
    options.onNotice?.(message);
    return undefined;
  }
  const names = only.length > 0 ? enabled.filter((name) => only.includes(name)) : enabled;
  const chosen = names.map((name) => [name, contract.properties[name]]);
  const properties: Properties = Object.fromEntries(chosen);
  const rules = rulesOf(properties, contract.fuzz, decision);
  const { toRun, notApplicable } = applicable(rules, capabilities);
  // Mode `all` shows such properties as skipped, unless the backend is not sent the input that they change.
  const lacksInput =
    !capabilities.seesInput || applicable(rules, { ...capabilities, seesLabels: true }).toRun.length < rules.size;
  if (toRun.length === 0 && (mode === "fuzz" || lacksInput)) {
    const lines = notApplicable.map(({ property, reason }) => `${property} is not applicable: ${reason}`);
    throw usageError(["the properties cannot run on this backend", ...lines].join("\n  "));
  }
  // Shrinking comes last, so a run that could not do it is refused now, before it is paid for.
  if (minimize && contract.fuzz.max_minimize_calls > 0) shrinkWorkerFile();
  return { decision, properties, fuzz: { ...contract.fuzz, seed, minimize }, baseDir, capabilities };
}

/** The contract's audit, or one of just the checks that were given in code. */
function planAudit({ contract, decision }: LoadedContract, options: TestOptions): AuditSettings | null {
  const { checks = [], untilSure } = options;
  if (untilSure && (contract.audit || checks.length > 0)) {
    throw usageError(`${optionName("untilSure")} cannot be used with an audit, which needs every case`);
  }
  if (contract.audit || checks.length === 0) return contract.audit ?? null;
  const only = [...new Set(checks.map(({ name }) => name))];
  return { ...auditSchema.parse({ include_plugins: false }), only, threshold: defaultAuditThreshold(decision) };
}

/** What the run takes from its contract. What its own options replace is left out, so no later contract differs in it. */
export function planOrigin(loaded: LoadedContract, fuzzPlan: FuzzPlan | undefined, options: TestOptions) {
  const { backend = namesCode(options) ? undefined : "default", dataset, seed, sample } = options;
  const ownCases = dataset !== undefined && namesFiles(dataset) ? "file" : "code";
  return originOf(loaded, {
    backend: typeof backend === "string" ? backend : undefined,
    dataset: dataset === undefined ? "contract" : ownCases,
    seed: seed === undefined && (fuzzPlan !== undefined || sample !== undefined),
    paraphraser: fuzzPlan?.properties.paraphrase !== undefined,
  });
}
