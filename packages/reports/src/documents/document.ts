import type { AuditReport } from "./audit.js";
import type { RunReport } from "./decision-run.js";
import type { DiffReport } from "./diff.js";
import type { ProductionReport } from "./production.js";
import type { ReplayReport } from "./replay.js";
import type { TestReport } from "./test-report.js";
import type { ThresholdReport } from "./threshold.js";

interface Documents {
  test: TestReport;
  diff: DiffReport;
  replay: ReplayReport;
  check: ProductionReport;
  audit: AuditReport;
  threshold: ThresholdReport;
  run: RunReport;
}

/** The kinds of document, named for the commands that make them. Later releases add to these. */
export type DocumentKind = keyof Documents;

/** The document of one kind: `DocumentOf<"diff">` is a `DiffReport`. */
export type DocumentOf<Name extends DocumentKind> = Documents[Name];

/** Anything that DecGuard stores. `isDocumentKind` tells which kind it is. */
export type Document = DocumentOf<DocumentKind>;

/** Whether a document is of this kind. A fuzz report is of the kind `test`. */
export function isDocumentKind<Name extends DocumentKind>(
  document: Document,
  kind: Name,
): document is DocumentOf<Name> {
  return `${kind === "test" ? "report" : kind}_version` in document;
}
