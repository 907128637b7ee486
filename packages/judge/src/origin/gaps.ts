import { variableValue } from "@decguard/backends/internal";
import {
  backendsOf,
  calibrationOf,
  canonicalJson,
  datasetOptions,
  type LoadedContract,
  listOf,
  quote,
  valueAt,
} from "@decguard/contracts/internal";
import type { Check } from "../documents/check.js";
import type { Gap, Margins, Origin } from "../documents/origin.js";
import type { Provenance } from "../documents/test-report.js";
import { brokenAt } from "../gates/plain-checks.js";
import { backendInContract } from "../runs/backend-name.js";
import { differingSettings } from "./differences.js";
import { timeoutGaps, toleranceGaps } from "./margins.js";
import { originOf, takenBy } from "./record.js";
import { isDatasetEdited } from "./recover.js";

/** As much of a run as says what its answers are answers to. */
export interface Gathered extends Pick<Provenance, "contract" | "backend" | "dataset"> {
  origin?: Origin | undefined;
  margins?: Margins | undefined;
}

export function gapChecks(gaps: readonly Gap[] = []): Check[] {
  return gaps.map(({ gate, level, message }) => ({
    gate,
    level,
    status: brokenAt(level),
    message,
  }));
}

/** Where `loaded` would have got other answers to the cases than the run has. Every command that judges again asks this. */
export function answerGaps(
  run: Gathered,
  loaded: LoadedContract,
  { isDrawn = run.dataset.sample !== null } = {},
): Gap[] {
  const { origin, margins } = run;
  const { contract } = loaded;
  if (!origin) {
    if (loaded.hash === run.contract.hash) return editedDatasetGaps(run, loaded);
    return [
      unknownOrigin(run, loaded),
      ...(margins ? toleranceGaps(margins, contract.evaluation.probability_tolerance) : []),
    ];
  }
  const asked = originOf(loaded, takenBy(origin, run.backend.name));
  // A contract that holds only gates names no model and no dataset, and so it changes neither.
  const lacksBackend = origin.backend !== undefined && asked.backend === undefined;
  const lacksPath = datasetOptions(contract).path === undefined;
  const backendAt = run.backend.name === "default" ? "backend" : `backends.${run.backend.name}`;
  const datasetKeys = contract.dataset === undefined ? [] : differingSettings("dataset", origin, asked);
  const gaps = [
    ...differs("decision", "the contract words the question differently", differingSettings("question", origin, asked)),
    ...differs(
      backendAt,
      "the contract has another model",
      lacksBackend ? [] : differingSettings("backend", origin, asked),
    ),
    ...differs(
      "dataset",
      "the contract has another dataset",
      datasetKeys.filter((key) => !(key === "path" && lacksPath)),
    ),
  ];
  // A variable that is not set here names no other model.
  if (origin.url && asked.url && origin.url !== asked.url && !gaps.some(({ gate }) => gate === backendAt)) {
    const message = `the variable in ${backendAt}.url_env holds another URL than the run had; test again`;
    gaps.push({ gate: backendAt, level: "warning", message });
  }
  const modelVariable = origin.backend && backendsOf(contract).get(run.backend.name)?.model_env;
  const model = typeof modelVariable === "string" && variableValue(modelVariable);
  if (model && model !== run.backend.model && !gaps.some(({ gate }) => gate === backendAt)) {
    const message = `the variable in ${backendAt}.model_env names ${quote(model)}, and the run had ${quote(run.backend.model)}; test again`;
    gaps.push({ gate: backendAt, level: "warning", message });
  }
  if (isDrawn && origin.seed !== asked.seed) {
    const message = `the run drew from the seed ${origin.seed}, and the contract has ${asked.seed}; test again`;
    gaps.push({ gate: "fuzz.seed", level: "warning", message });
  }
  if (!margins) return gaps;
  // The default tolerance and the time limit follow from the backend.
  if (!lacksBackend || valueAt(loaded.essentials, ["evaluation", "probability_tolerance"]) !== undefined) {
    gaps.push(...toleranceGaps(margins, contract.evaluation.probability_tolerance));
  }
  if (!lacksBackend) gaps.push(...timeoutGaps(margins, origin.timeout_s, asked.timeout_s));
  return gaps;
}

/** All that can be seen to differ for a run by 0.1.0 under its own contract, since it stored its dataset's hash. */
export function editedDatasetGaps(run: Gathered, loaded: LoadedContract): Gap[] {
  return differs("dataset", "the contract has another dataset", isDatasetEdited(run, loaded) ? ["path"] : []);
}

/** For a diff, in which each run keeps its calibration. A contract that holds only gates asks for none. */
export function calibrationGaps(run: Gathered, { contract }: LoadedContract): Gap[] {
  const name = backendInContract(run);
  const asked = calibrationOf(contract, name);
  if (!asked && !backendsOf(contract).has(name)) return [];
  if (canonicalJson(asked ?? null) === canonicalJson(run.contract.calibration ?? null)) return [];
  const advice = "store the candidate under it with decguard report --contract, and compare that";
  const message = `the contract has another calibration than the candidate is under; ${advice}`;
  return [{ gate: "calibration", level: "warning", message }];
}

function differs(section: string, what: string, keys: string[]): Gap[] {
  if (keys.length === 0) return [];
  const settings = keys.map((key) => (key === "path" ? `the file in ${section}.path` : `${section}.${key}`));
  const message = `${what} than the run had: it differs in ${listOf(settings)}; test again`;
  return [{ gate: section, level: "warning", message }];
}

/** A run by 0.1.0, under a contract that is not known to differ from its own in gates alone. */
function unknownOrigin({ backend }: Gathered, { contract }: LoadedContract): Gap {
  const declared = backend.name === "default" ? contract.backend : contract.backends[backend.name];
  const isOtherModel = declared?.model !== undefined && declared.model !== backend.model;
  const message = isOtherModel
    ? `the contract has the model ${declared.model}, and the run had ${backend.model ?? "none named"}; test again`
    : "the contract has changed, and the run is from a release that did not record its question, model and dataset, so they may differ; test again";
  return { gate: "contract", level: "warning", message };
}
