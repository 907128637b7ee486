import type { Answering, Selection } from "@decguard/contracts/internal";
import { type ContractInfo, calibrationLine, type Provenance } from "@decguard/judge/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";

/** `default: embedding, universal-sentence-encoder 0.2.0` */
export function backendLine({
  name,
  provider,
  model,
  model_version,
  answers,
}: Omit<Provenance["backend"], "details">): string {
  const served = [model, model_version === model ? null : model_version].filter(Boolean).join(" ");
  const form = answers ? ` (answers: ${answers})` : "";
  return `${name === "default" || name === provider ? "" : `${name}: `}${provider}${served ? `, ${served}` : ""}${form}`;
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

/** `fraud is selected from a probability of 0.2 up` */
export function selectionLine({ labels, threshold }: Selection): string {
  if (threshold === undefined) return "the likelier label is selected";
  return `${labels[0]} is selected from a probability of ${threshold} up`;
}

/** Nothing is said of the usual rule. A threshold cuts only the answers of those `sources` that give probabilities. */
export function thresholdFact(selection: Selection, ...sources: Answering[]): string[] {
  if (selection.threshold === undefined) return [];
  const uncut = sources.filter(({ answers = "distribution" }) => answers !== "distribution");
  if (uncut.length === 0) return [`${selectionLine(selection)} (decision.threshold)`];
  if (uncut.length === sources.length) return ["decision.threshold is not applied: the answers have no probabilities"];
  return [`${selectionLine(selection)} (decision.threshold), but only in the run that has probabilities`];
}

export function calibrationFact({ calibration }: Selection): string[] {
  return calibration ? [`probabilities and confidences are calibrated: ${calibrationLine(calibration)}`] : [];
}

export function judgedByFact({ judged_by }: ContractInfo): string[] {
  if (!judged_by) return [];
  return [`judged by another contract than it was run with${judged_by.path ? `: ${judged_by.path}` : ""}`];
}
