import { listOf, quote } from "@decguard/contracts/internal";
import type { Check } from "../documents/check.js";
import type { TestEvidence } from "../documents/test-report.js";
import { answersOf } from "../origin/margins.js";

/**
 * Warns when the answers name more than one model or version, as after a deployment in the middle of a run, before
 * `--resume` or between two shards. An answer that names none is no sign of another.
 */
export function servedModelChecks(run: TestEvidence): Check[] {
  const models = new Set<string>();
  const versions = new Set(run.extra_usage.model_versions.map(({ version }) => version));
  for (const { model, model_version } of answersOf(run)) {
    if (model !== null) models.add(model);
    if (model_version !== null) versions.add(model_version);
  }
  return Object.entries({ model: models, model_version: versions }).flatMap(([gate, names]): Check[] => {
    if (names.size < 2) return [];
    const served = `${names.size} ${gate.replace("_", " ")}s, ${listOf([...names].sort().map(quote), 5)}`;
    const message = `the answers came from ${served}, so the verdict is about none of them; test again`;
    return [{ gate, level: "warning", status: "warn", message }];
  });
}
