import type { AuditConfig } from "@decguard/contracts/internal";
import type { GateInput } from "../context/context.js";
import type { Columns } from "./columns.js";

/** What says how a table's truth and answers are read. */
export type TableSettings = AuditConfig & { prediction: string; asksModel?: boolean };

/** The name of an empty column that stands in for the prediction until a live model has answered. */
export const UNASKED = "the model's answer";

/** A classifier's truth and answers, as read from a table. */
export interface ClassOutcomes
  extends Pick<GateInput, "decisionType" | "expected" | "predicted" | "probabilities" | "scores" | "confidences"> {
  labels: readonly string[];
  /** The columns that the probabilities or the confidence were read from, which are no features. */
  probabilityColumns: string[];
}

/** The cells of the target. A table that has none gives no cells. */
export const targetCells = (file: Columns, { target }: Pick<TableSettings, "target">) =>
  target === undefined ? [] : file.column(target);
