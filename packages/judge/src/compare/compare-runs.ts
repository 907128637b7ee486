import { itemAt, type LoadedContract } from "@decguard/contracts/internal";
import { PairedRate } from "@decguard/metrics/internal";
import type { CompareEvidence, CompareReport } from "../documents/compare.js";
import { contractInfo, type Stamp } from "../documents/envelope.js";
import type { Run } from "../documents/test-report.js";
import { requireFairSample } from "../gates/caveats.js";
import { certifyModels, type Pair } from "./certify.js";
import { readEntrants } from "./entrants.js";
import { followPolicy } from "./follow-policy.js";
import { judgeCompare } from "./judge.js";
import { byPrice, measured } from "./models.js";

interface Options {
  stamp: Stamp;
  loaded?: LoadedContract | undefined;
  maxError?: number | undefined;
  confidenceLevel?: number | undefined;
}

/** Measures several runs on the cases that all of them have. */
export async function compareRuns(runs: AsyncIterable<Run>, options: Options): Promise<CompareReport> {
  const { loaded, maxError } = options;
  const { entrants, cases } = await readEntrants(runs, { loaded, needsSameLabels: maxError !== undefined });
  if (maxError !== undefined) {
    for (const { name, source } of entrants) requireFairSample(source, source.path ?? name);
  }
  // Where the reports differ in a setting the highest is taken, so that their order does not matter.
  const evaluations = loaded ? [loaded.contract.evaluation] : entrants.map(({ evaluation }) => evaluation);
  const bins = Math.max(...evaluations.map(({ calibration_bins }) => calibration_bins));
  const { confidenceLevel = Math.max(...evaluations.map(({ confidence_level }) => confidence_level)) } = options;

  const models = entrants.map((entrant) => measured(entrant, bins));
  const pairs = byPrice(models).flatMap((cheaper, position, all) =>
    all.slice(position + 1).map((dearer): Pair => [cheaper, dearer]),
  );
  const policy = loaded?.contract.policy;
  const followed = policy && followPolicy(policy, models, confidenceLevel);
  const certified = maxError === undefined ? undefined : certifyModels(models, pairs, { maxError, confidenceLevel });

  return judgeCompare({
    compare_version: "1",
    ...options.stamp,
    contract: loaded ? contractInfo(loaded) : null,
    gaps: followed?.gaps ?? [],
    confidence_level: confidenceLevel,
    max_error: maxError ?? null,
    cases,
    runs: models.map((model, position) => ({
      name: model.name,
      source: model.source,
      declared: model.declared,
      correct: model.correct,
      errors: model.errors,
      macro_f1: model.macro_f1,
      ece: model.ece,
      latency_p95_ms: model.latency_p95_ms,
      cost_per_1000: model.cost_per_1000,
      answers_with_cost: model.answers_with_cost,
      certified: certified ? itemAt(certified.alone, position) : null,
    })),
    pairs: pairs.map(disagreement),
    cascade_searches: certified?.cascade_searches ?? [],
    refusal: certified?.refusal ?? null,
    contract_policy: followed?.row ?? null,
  });
}

/** An unanswered case counts as wrong, or a model could win by failing on the hard ones. */
function disagreement([first, second]: Pair): CompareEvidence["pairs"][number] {
  const correctness = new PairedRate();
  for (const [position, { correct = false }] of first.attempts.entries()) {
    correctness.add(correct, itemAt(second.attempts, position).correct ?? false);
  }
  return {
    first: first.name,
    second: second.name,
    only_first_correct: correctness.lost,
    only_second_correct: correctness.gained,
  };
}
