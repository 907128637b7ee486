// Unstable: for DecGuard's own tools and its command line.
export { environmentScrubber } from "@decguard/backends/internal";
export { didYouMean, withFlagNames } from "@decguard/contracts/internal";
export { type RunOutcome, renderTogether } from "@decguard/reports/internal";
export { parseInput } from "./commands/run.js";
export { jsonSchemas } from "./contract/json-schemas.js";
export { jsonOutput } from "./files/output.js";
export { type Combination, planEach, runEach, type TestPlan, type Watch } from "./test-run/several.js";
