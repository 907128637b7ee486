import { hasUnequalWeights } from "@decguard/contracts/internal";
import { answersOf, type Caveats, type Provenance, type Run, type TestEvidence } from "../documents/test-report.js";

export function provenanceOf({ report, path }: Run): Provenance {
  const { created_at, decguard_version, status, contract, dataset, backend, cache, replaced_timeouts } = report;
  return {
    path,
    created_at,
    decguard_version,
    status,
    contract,
    dataset,
    backend,
    ...(cache && { cache }),
    ...(replaced_timeouts ? { replaced_timeouts } : {}),
    ...caveatsOf(report),
  };
}

export function caveatsOf(run: TestEvidence): Caveats {
  return {
    ...mixedModelsOf(run),
    ...missingLabelsOf(run),
    ...(hasUnequalWeights(run.results) && { unequal_weights: true }),
  };
}

/**
 * The models and versions that the answers name, where there is more than one, as after a deployment in the middle of
 * a run, before `--resume` or between two shards. An answer that names none is no sign of another.
 */
function mixedModelsOf(run: TestEvidence): Caveats {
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

/**
 * The answers for which a chat server listed fewer tokens than there are labels, which the `openai` provider records as
 * `candidates`. A label that is missing from a full list is merely unlikely, and does not count.
 */
function missingLabelsOf(run: TestEvidence): Caveats {
  if (run.backend.provider !== "openai") return {};
  const answers = [...answersOf(run)];
  const cutShort = answers.filter(({ metadata }) => metadata.candidates !== undefined).length;
  return cutShort > 0 ? { missing_labels: { n: cutShort, of: answers.length } } : {};
}
