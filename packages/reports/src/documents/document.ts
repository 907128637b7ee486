import type { AuditReport } from "./audit.js";
import type { RunReport } from "./decision-run.js";
import type { DiffReport } from "./diff.js";
import type { ProductionReport } from "./production.js";
import type { ReplayReport } from "./replay.js";
import type { TestReport } from "./test-report.js";
import type { ThresholdReport } from "./threshold.js";

/** Anything that DecGuard stores. Its `…_version` key tells which: `"diff_version" in document`. */
export type Document =
  TestReport | DiffReport | ReplayReport | ProductionReport | AuditReport | ThresholdReport | RunReport;
