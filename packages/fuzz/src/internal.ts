// Unstable: for DecGuard's own packages, which pin each other exactly.
export { asOriginal, type BothAnswered, originalAnswerOf, reducedOf } from "./answers.js";
export { countCalls, type FuzzPlan } from "./count.js";
export { failingPairs, failureCases } from "./failures.js";
export { type FieldChange, fieldChanges } from "./field-changes.js";
export { findField } from "./fields.js";
export { type ConstantModel, constantInReplay, constantModel } from "./judge/constant.js";
export { propertyGates } from "./judge/gates.js";
export { answersIn, judgeProperties, reselectBlock } from "./judge/judge-block.js";
export { moveOf } from "./judge/move.js";
export type { Rule } from "./judge/rule.js";
export { type Target, targetsOf } from "./judge/targets.js";
export { propertiesRun, unfitPairs } from "./judge/unfit-pairs.js";
export { mergeProperties } from "./merge.js";
export { loadParaphraserPlugin } from "./paraphrasers/plugin.js";
export { checkParaphraser, paraphraserSchemas, reviewParaphraser } from "./paraphrasers/registry.js";
export { replayPairs } from "./replay/replay-pairs.js";
export { runProperties } from "./run/run-properties.js";
export {
  type PairGroup,
  type PropertiesBlock,
  type PropertySummary,
  propertiesBlockSchema,
} from "./schema/block.js";
export type { Pair, Reduced } from "./schema/pair.js";
export { type ReplayOutcome, replayOutcomeSchema } from "./schema/replay.js";
export { applicable, rulesOf, whyNotApplicable } from "./setup.js";
export { shrinkWorkerFile } from "./shrink-file.js";
