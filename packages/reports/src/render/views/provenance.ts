import type { Provenance } from "../../documents/test-report.js";
import { counted, whole } from "../../figures.js";

/** `default: embedding, universal-sentence-encoder 0.2.0` */
export function backendLine({ name, provider, model, model_version }: Omit<Provenance["backend"], "details">): string {
  const served = [model, model_version === model ? null : model_version].filter(Boolean).join(" ");
  return `${name === "default" || name === provider ? "" : `${name}: `}${provider}${served ? `, ${served}` : ""}`;
}

function datasetLine({ path, n_cases, n_labeled, sample }: Provenance["dataset"]): string {
  return [
    counted(n_cases, "case"),
    n_labeled < n_cases && `(${whole(n_labeled)} labelled)`,
    sample ? `sampled from the ${whole(sample.of)} in ${path ?? "the dataset"}` : path && `from ${path}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function runLine({ backend, dataset }: Pick<Provenance, "backend" | "dataset">): string {
  return `${datasetLine(dataset)}, answered by ${backendLine(backend)}`;
}
