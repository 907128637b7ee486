// Unstable: for DecGuard's own packages, which pin each other exactly.
export { type CallCount, countCalls, type FuzzPlan } from "./count.js";
export { failingPairs, failureCases } from "./failures.js";
export { type PropertyGate, propertyGates } from "./judge/gates.js";
export { judgeProperties, resultsIn } from "./judge/judge-block.js";
export { mergeProperties } from "./merge.js";
export { loadParaphraserPlugin } from "./paraphrasers/plugin.js";
export { checkParaphraser, paraphraserSchemas, reviewParaphraser } from "./paraphrasers/registry.js";
export { type Replay, replayPairs } from "./replay.js";
export { runProperties } from "./run/run-properties.js";
export type { FuzzPhase, FuzzRun } from "./run/session.js";
export {
  type PropertiesBlock,
  type PropertySummary,
  propertiesBlockSchema,
  type Skip,
  skipSchema,
} from "./schema/block.js";
export { type Pair, pairSchema, type Reduced, type Verdict } from "./schema/pair.js";
export { type ReplayAttempt, type ReplayOutcome, replayOutcomeSchema } from "./schema/replay.js";
export type { Step } from "./schema/step.js";
export { whyNotApplicable } from "./setup.js";
