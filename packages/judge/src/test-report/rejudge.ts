import {
  type FuzzSettings,
  forBackend,
  type LoadedContract,
  listOf,
  PROPERTY_NAMES,
  type Properties,
  type PropertyName,
} from "@decguard/contracts/internal";
import { judgeProperties, type PropertiesBlock, propertiesRun, unfitPairs } from "@decguard/fuzz/internal";
import { judgedBy } from "../documents/envelope.js";
import type { Gap } from "../documents/origin.js";
import type { TestEvidence, TestReport } from "../documents/test-report.js";
import { differingSettings } from "../origin/differences.js";
import { answerGaps } from "../origin/gaps.js";
import { marginsOf } from "../origin/margins.js";
import { originOf, takenBy } from "../origin/record.js";
import { recoverOrigin } from "../origin/recover.js";
import type { Part, RejudgeContext } from "../rejudging.js";
import { backendInContract } from "../runs/backend-name.js";
import { requireSameDecision } from "../runs/same-decision.js";
import { underSelection } from "../runs/under-selection.js";
import { findingsUnder } from "./findings-under.js";
import { judgeTest, testSettings } from "./judge.js";

export async function rejudgeTest({ evidence }: Part<TestReport>, loaded: LoadedContract, context: RejudgeContext) {
  return judgeTest({
    ...testUnder(evidence, loaded),
    ...(await findingsUnder(evidence, loaded, context)),
    decguard_version: context.stamp.decguard_version,
  });
}

/**
 * The same evidence under a contract's calibration, threshold, gates and limits, with a gap for whatever else it asks.
 * No evidence is dropped, so the result does not depend on which contracts have judged the run before.
 *
 * The run's own contract asks for nothing that the run's flags left out, such as the properties of a plain `test`.
 * Any other contract asks for all that it holds.
 */
export function testUnder(stored: TestEvidence, given: LoadedContract): TestEvidence {
  const loaded = forBackend(given, backendInContract(stored));
  requireSameDecision(loaded.decision, stored.contract, "the contract and the report");
  const isOwn = loaded.hash === stored.contract.hash;
  const run = { ...underSelection(stored, loaded.decision), origin: recoverOrigin(stored, loaded) };
  const settings = testSettings(loaded);
  const { properties, gaps } = propertiesUnder(run, loaded, isOwn);
  const isDrawn = run.dataset.sample !== null || Boolean(properties?.summaries.some(({ evaluated }) => evaluated > 0));
  return {
    ...run,
    ...settings,
    contract: judgedBy(run.contract, loaded),
    // The answers were admitted under the run's tolerance, and verification must admit them again.
    evaluation: { ...settings.evaluation, probability_tolerance: run.evaluation.probability_tolerance },
    properties,
    gaps: [
      ...answerGaps({ ...run, margins: marginsOf(run) }, loaded, { isDrawn }),
      ...(run.mode === "fuzz" && !isOwn ? goldenGaps(loaded) : []),
      ...gaps,
    ],
  };
}

/** A property whose pairs do not fit the contract keeps them, unjudged, and has a gap in place of its gates. */
function propertiesUnder(run: TestEvidence, loaded: LoadedContract, isOwn: boolean) {
  const { contract, decision } = loaded;
  const block = run.properties ?? noPairs(contract.fuzz);
  const ran = propertiesRun(block);
  const wanted = PROPERTY_NAMES.filter((name) => contract.properties[name]?.enabled && (!isOwn || ran.includes(name)));
  if (ran.length + wanted.length === 0) return { properties: undefined, gaps: [] };

  const unfit = unfitPairs(block, contract, run.results);
  const source = wanted.includes("paraphrase") ? otherParaphraser(run, loaded) : [];
  if (source.length > 0 && !unfit.has("paraphrase")) unfit.set("paraphrase", source);
  const fitting = wanted.filter((name) => !unfit.has(name));
  const limits: Properties = Object.fromEntries(fitting.map((name) => [name, contract.properties[name]]));
  const gapOf = ([name, settings]: [PropertyName, string[]]): Gap => ({
    gate: name,
    level: contract.properties[name]?.level ?? "requirement",
    message: `not run: the run's pairs were made with another ${listOf(settings)}; run decguard test --all`,
  });
  return {
    properties: judgeProperties(block, { decision, cases: run.results }, limits),
    gaps: [...unfit].map(gapOf),
  };
}

function otherParaphraser({ origin, backend }: TestEvidence, loaded: LoadedContract): string[] {
  if (!origin?.paraphraser) return [];
  const asked = originOf(loaded, { ...takenBy(origin, backend.name), backend: undefined, dataset: "code" });
  return differingSettings("paraphraser", origin, asked).map((key) => `properties.paraphrase.source.${key}`);
}

/** What a fuzz run did not judge. Every contract limits errors, and the properties fail on those by themselves. */
function goldenGaps({ contract }: LoadedContract): Gap[] {
  const { max_error_rate: _, ...requirements } = contract.requirements;
  const inSegments = (gates: object) => Object.keys(gates).map((gate) => `segment.${gate}`);
  const gapsOf = (level: Gap["level"], gates: string[]) =>
    gates.map((gate) => ({ gate, level, message: "not run: this is a fuzz report; run decguard test --all" }));
  return [
    ...gapsOf("requirement", [...Object.keys(requirements), ...inSegments(contract.segment_requirements)]),
    ...gapsOf("warning", [...Object.keys(contract.warnings), ...inSegments(contract.segment_warnings)]),
    ...gapsOf("requirement", contract.audit ? ["audit"] : []),
  ];
}

function noPairs(fuzz: FuzzSettings): PropertiesBlock {
  const nothing = { not_applicable: [], not_run: [], summaries: [], probes: [], pairs: [], skipped: [] };
  return { seed: fuzz.seed, fuzz, config: {}, noise: null, ...nothing };
}
