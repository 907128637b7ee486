import { listOf, quote } from "@decguard/contracts/internal";
import type { Check } from "../documents/check.js";
import type { Provenance, TestEvidence } from "../documents/test-report.js";
import { answersOf } from "../origin/margins.js";

type Mixed = Pick<Provenance, "mixed">;

/**
 * The models and versions that the answers name, where there is more than one, as after a deployment in the middle of
 * a run, before `--resume` or between two shards. An answer that names none is no sign of another.
 */
export function mixedModelsOf(run: TestEvidence): Mixed {
  const models = new Set<string>();
  const versions = new Set(run.extra_usage.model_versions.map(({ version }) => version));
  for (const { model, model_version } of answersOf(run)) {
    if (model !== null) models.add(model);
    if (model_version !== null) versions.add(model_version);
  }
  const mixed = {
    ...(models.size > 1 && { model: [...models].sort() }),
    ...(versions.size > 1 && { model_version: [...versions].sort() }),
  };
  return Object.keys(mixed).length > 0 ? { mixed } : {};
}

/** Warns of such a run in its own report, and in each document that is derived from it. `side` is its part in a diff. */
export function servedModelChecks({ mixed = {} }: Mixed, side?: "baseline" | "candidate"): Check[] {
  return Object.entries(mixed).map(([field, names = []]) => {
    const served = `${names.length} ${field.replace("_", " ")}s, ${listOf(names.map(quote), 5)}`;
    const answers = side ? `the ${side}'s answers` : "the answers";
    const message = `${answers} came from ${served}, so the verdict is about none of them; test again`;
    return { gate: side ? `${side}.${field}` : field, level: "warning", status: "warn", message };
  });
}
