// What a view may use to lay out its page.
export { auditPage } from "./audit.js";
export { calibrationPage } from "./calibration.js";
export { comparePage } from "./compare.js";
export { runPage } from "./decision-run.js";
export { diffPage } from "./diff.js";
export { productionPage } from "./production.js";
export { replayPage } from "./replay.js";
export { testPage } from "./test.js";
export { thresholdPage } from "./threshold.js";
