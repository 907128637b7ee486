import { backendsOf, type ContractSections, type LoadedContract } from "@decguard/contracts/internal";
import { propertiesRun } from "@decguard/fuzz/internal";
import type { Origin } from "../documents/origin.js";
import type { TestEvidence } from "../documents/test-report.js";
import { originOf } from "./record.js";

/**
 * The origin of a run. Release 0.1.0 stored none, but it stored the gates and the contract's hash. If putting those
 * gates back into `loaded` gives that hash, the two contracts differ in nothing else, and `loaded` tells the origin.
 */
export function recoverOrigin(run: TestEvidence, loaded: LoadedContract): Origin | undefined {
  if (run.origin) return run.origin;
  if (loaded.hash === run.contract.hash) return undefined;
  if (!earlierSections(run, loaded).some((sections) => loaded.hashWith(sections) === run.contract.hash)) {
    return undefined;
  }
  const { name, provider } = run.backend;
  const taken = {
    backend: backendsOf(loaded.contract).get(name)?.provider === provider ? name : undefined,
    seed: (run.properties?.seed ?? run.dataset.sample?.seed) === loaded.contract.fuzz.seed,
    paraphraser: run.properties?.config.paraphrase !== undefined,
  };
  const origin = originOf(loaded, { ...taken, dataset: "contract" });
  if (origin.files["dataset.path"] === run.dataset.hash) return origin;
  return originOf(loaded, { ...taken, dataset: run.dataset.path === null ? "code" : "file" });
}

/** The ways in which the run's contract may have had what the report keeps. Flags leave some of it in doubt. */
function earlierSections(run: TestEvidence, { contract }: LoadedContract) {
  const { evaluation, requirements, warnings, segment_requirements, segment_warnings, properties: block } = run;
  const kept: ContractSections = {
    decision: { ...contract.decision, threshold: run.contract.threshold },
    requirements,
    warnings,
    segment_requirements,
    segment_warnings,
    policy: run.policy ?? undefined,
    audit: run.audit ?? undefined,
  };
  const ran = Object.fromEntries((block ? propertiesRun(block) : []).map((name) => [name, block?.config[name]]));
  // A report keeps only a part of the paraphraser's settings.
  const paraphrase = block?.config.paraphrase;
  const source = contract.properties.paraphrase?.source;
  if (paraphrase && source) ran.paraphrase = { ...paraphrase, source };
  const doubts: ContractSections[][] = [
    [{ evaluation }, { evaluation: { ...evaluation, max_concurrency: contract.evaluation.max_concurrency } }],
    [{ properties: ran }, { properties: { ...contract.properties, ...ran } }],
    [{}, { fuzz: block?.fuzz }],
    [{}, { regression: undefined }],
    [{}, { production: undefined }],
  ];
  return doubts.reduce((ways, options) => ways.flatMap((way) => options.map((one) => ({ ...way, ...one }))), [kept]);
}
