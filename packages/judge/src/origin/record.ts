import { resolve } from "node:path";
import { callTimeout, modelAddress, providerSchemas, withoutSecrets } from "@decguard/backends/internal";
import {
  backendsOf,
  canonicalJson,
  datasetFiles,
  isObject,
  type LoadedContract,
  pathFrom,
  settingsFor,
  sha256,
  valueAt,
} from "@decguard/contracts/internal";
import { paraphraserSchemas } from "@decguard/fuzz/internal";
import { type Digests, type Origin, originSchema } from "../documents/origin.js";

/** What a run takes from its contract, as against from its own flags. */
export interface Taken {
  /** The name of a declared backend. Undefined for one that was given in code. */
  backend: string | undefined;
  /** `file` is another file, read with the contract's columns. `code` takes nothing. */
  dataset: "contract" | "file" | "code";
  seed: boolean;
  paraphraser: boolean;
}

/** The origin of a run of this contract, if it began at this moment. */
export function originOf(loaded: LoadedContract, taken: Taken): Origin {
  const { contract, essentials } = loaded;
  const backend = taken.backend === undefined ? undefined : backendsOf(contract).get(taken.backend);
  const backendAt = taken.backend === "default" ? ["backend"] : ["backends", String(taken.backend)];
  const source = taken.paraphraser ? contract.properties.paraphrase?.source : undefined;
  const written = (...path: string[]) => {
    const section = valueAt(essentials, path);
    return isObject(section) ? section : {};
  };
  const { path: _, ...reading } = written("dataset");
  const dataset = taken.dataset === "contract" ? written("dataset") : reading;
  const files = {
    "backend.path": backend?.provider === "recorded" ? backend.path : undefined,
    "dataset.path": taken.dataset === "contract" ? datasetFiles(loaded).map((path) => resolve(path)) : undefined,
    "paraphraser.path": source?.provider === "file" ? source.path : undefined,
    "audit.reference": contract.audit?.reference,
    "audit.model_card": contract.audit?.model_card,
  };
  const address = typeof backend?.url_env === "string" ? modelAddress(backend.url_env) : undefined;
  return {
    question: originSchema.shape.question.parse(settingsFor("question", "decision", contract.decision)),
    ...(backend && { backend: modelDigests(written(...backendAt), providerSchemas.has(backend.provider)) }),
    ...(taken.dataset !== "code" && { dataset: digestsOf(settingsFor("cases", "dataset", dataset)) }),
    ...(source && {
      paraphraser: modelDigests(written("properties", "paraphrase", "source"), paraphraserSchemas.has(source.provider)),
    }),
    ...(taken.seed && { seed: contract.fuzz.seed }),
    files: fileDigests(files, loaded),
    timeout_s: callTimeout(backend, contract.evaluation),
    ...(address && { url: digestOf(address) }),
  };
}

/** What the run with this origin took from its contract. */
export function takenBy(origin: Origin, backendName: string): Taken {
  const dataset = origin.dataset && "path" in origin.dataset ? "contract" : "file";
  return {
    backend: origin.backend && backendName,
    dataset: origin.dataset ? dataset : "code",
    seed: origin.seed !== undefined,
    paraphraser: origin.paraphraser !== undefined,
  };
}

/** Built-in providers refuse credentials. A plugin may hold one, and a short one could be guessed from its hash. */
function modelDigests(config: object, isBuiltIn: boolean): Digests {
  const settings = settingsFor("model", "backend", config);
  return digestsOf(isBuiltIn ? settings : withoutSecrets(settings));
}

function digestOf(value: unknown): string {
  return sha256(canonicalJson(value)).slice(0, 16);
}

function digestsOf(settings: Record<string, unknown>): Digests {
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, digestOf(value)]));
}

/** A file that cannot be read has no entry, and its name then stands for it. */
function fileDigests(paths: Record<string, unknown>, { baseDir, contentHash }: LoadedContract): Digests {
  const digests: Digests = {};
  for (const [setting, named] of Object.entries(paths)) {
    const files = [named].flat().flatMap((path) => (typeof path === "string" ? pathFrom(baseDir, path) : []));
    const digest = contentHash(files);
    if (digest) digests[setting] = digest;
  }
  return digests;
}
