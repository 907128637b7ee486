import { holds } from "@decguard/metrics/internal";
import { rowsHaving } from "../../statistics/answers.js";
import { ScoredTable } from "../../statistics/scorecards.js";
import { hasWeight } from "../../statistics/weights.js";
import { CLASSES, type StandardCheck, skipped } from "../standard-check.js";
import { chanceOf, fixed, noRow, onRows } from "../wording.js";

export const calibration: StandardCheck<"calibration"> = {
  category: "performance",
  blocking: true,
  supportedTasks: CLASSES,
  run(context, { max_ece: limit }, { run }) {
    const table = new ScoredTable(context, run);
    const rows = rowsHaving(context.expected).filter((row) => table.canCalibrate(row) && hasWeight(context, row));
    const { ece, eceFloor } = table.calibration(rows);
    if (ece === null || eceFloor === null)
      return skipped(`${noRow(context)} has both a label and probabilities, or a confidence from 0 to 1.`);
    const value = Math.max(0, ece - eceFloor);
    const held = holds(value, "<=", limit);
    const watched = table.watchedLabels;
    const gap = watched ? `${chanceOf(watched)} is off from how often that is true` : "Confidence is off from accuracy";
    const found = `${gap} by ${fixed(ece)} (ECE), and chance gives ${fixed(eceFloor)} ${onRows(context, rows.length)}`;
    return {
      verdict: held ? "ok" : "risk",
      detail: `${found}; the excess of ${fixed(value)} is ${held ? "within" : "past"} the limit of ${limit}.`,
      rows: rows.length,
      metadata: { value, limit, n: rows.length, ece, ece_floor: eceFloor },
    };
  },
};
