// Unstable: for DecGuard's own packages, which pin each other exactly.

export { calibrationBriefing, compareBriefing, runBriefing, thresholdBriefing } from "./briefing/advice.js";
export { auditBriefing, diffBriefing, productionBriefing, replayBriefing, testBriefing } from "./briefing/verdicts.js";
export { errorSuite, renderJunit, suiteOf } from "./junit.js";
export { renderMarkdown } from "./markdown.js";
export { maskAll, maskFor } from "./mask.js";
export { type NamedSections, type Outline, TERMINAL_ROWS } from "./outline.js";
export { outlineOf } from "./outline-of.js";
export { auditView } from "./outlines/audit.js";
export { calibrationView } from "./outlines/calibration.js";
export { compareView } from "./outlines/compare.js";
export { runView } from "./outlines/decision-run.js";
export { diffView } from "./outlines/diff.js";
export { productionView } from "./outlines/production.js";
export { replayView } from "./outlines/replay.js";
export { testView } from "./outlines/test.js";
export { thresholdView } from "./outlines/threshold.js";
export { pageAssets } from "./page-assets.js";
export { renderText } from "./text.js";
export type { View } from "./view.js";
