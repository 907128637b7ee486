// What the table of kinds may use to lay out a page.
export { auditPage } from "./pages/audit.js";
export { calibrationPage } from "./pages/calibration.js";
export { comparePage } from "./pages/compare.js";
export { runPage } from "./pages/decision-run.js";
export { diffPage } from "./pages/diff.js";
export { productionPage } from "./pages/production.js";
export { replayPage } from "./pages/replay.js";
export { testPage } from "./pages/test.js";
export { thresholdPage } from "./pages/threshold.js";
