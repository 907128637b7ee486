import { dirname, resolve } from "node:path";
import {
  backendsOf,
  type ContractSections,
  datasetOptions,
  type LoadedContract,
  pathFrom,
} from "@decguard/contracts/internal";
import { propertiesRun } from "@decguard/fuzz/internal";
import type { Origin } from "../documents/origin.js";
import type { Provenance, TestEvidence } from "../documents/test-report.js";
import { originOf, type Taken } from "./record.js";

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
  // What `url_env` holds today says nothing of what it held for the run.
  const originWith = (dataset: Taken["dataset"]) => {
    const { url: _, ...origin } = originOf(loaded, { ...taken, dataset });
    return origin;
  };
  const origin = originWith("contract");
  if (origin.files["dataset.path"] === run.dataset.hash) return origin;
  if (!readDatasetOf(run, loaded)) return originWith(run.dataset.path === null ? "code" : "file");
  return { ...origin, files: { ...origin.files, "dataset.path": run.dataset.hash } };
}

type Paths = Pick<Provenance, "contract" | "dataset">;

/** For a run with no origin: whether it read the file that `loaded` names, and that file has changed since. */
export function isDatasetEdited(run: Paths, loaded: LoadedContract): boolean {
  if (!readDatasetOf(run, loaded)) return false;
  const { files } = originOf(loaded, { backend: undefined, dataset: "contract", seed: false, paraphraser: false });
  const hash = files["dataset.path"];
  return hash !== undefined && hash !== run.dataset.hash;
}

/** Whether the run read the file that the contract names. A run stores both paths as seen from one folder. */
function readDatasetOf({ contract, dataset }: Paths, loaded: LoadedContract): boolean {
  const declared = datasetOptions(loaded.contract).path;
  if (typeof declared !== "string" || dataset.path === null) return false;
  const baseDir = contract.path === null ? loaded.baseDir : dirname(contract.path);
  return resolve(pathFrom(baseDir, declared)) === resolve(dataset.path);
}

/** The ways in which the run's contract may have had what the report keeps. Flags leave some of it in doubt. */
function earlierSections(run: TestEvidence, { contract }: LoadedContract) {
  const { evaluation, requirements, warnings, segment_requirements, segment_warnings, properties: block } = run;
  const kept: ContractSections = {
    decision: { ...contract.decision, threshold: run.contract.threshold },
    calibration: undefined,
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
