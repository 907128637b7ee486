export type {
  AuditReport,
  CalibrationReport,
  Check,
  CompareReport,
  DiffReport,
  ProductionReport,
  ReplayReport,
  RunReport,
  TestReport,
  ThresholdReport,
} from "@decguard/judge/internal";
export { type Document, type DocumentKind, type DocumentOf, isDocumentKind } from "./kinds.js";
export { type Format, type RenderOptions, renderPieces } from "./render.js";
