// Unstable: for DecGuard's own tools and its command line.
export { environmentScrubber } from "@decguard/backends/internal";
export { didYouMean, withFlagNames } from "@decguard/contracts/internal";
export { renderTogether } from "@decguard/reports/internal";
export { jsonSchemas } from "./contract/json-schemas.js";
export { type Combination, planEach, runEach, type TestPlan } from "./test-run/several.js";
