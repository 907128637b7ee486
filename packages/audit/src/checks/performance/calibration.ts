import { CALIBRATION, holds } from "@decguard/metrics/internal";
import { rowsHaving } from "../../statistics/answers.js";
import { scorecardOf } from "../../statistics/scorecards.js";
import { CLASSES, type StandardCheck, skipped } from "../standard-check.js";
import { counted, fixed } from "../wording.js";

export const calibration: StandardCheck<"calibration"> = {
  category: "performance",
  blocking: true,
  supportedTasks: CLASSES,
  run(context, { max_ece: limit }) {
    const rows = rowsHaving(context.expected, context.probabilities);
    const { n, ece, eceFloor } = scorecardOf(context, rows, [CALIBRATION], "likeliest").tally(CALIBRATION);
    if (ece === null || eceFloor === null) return skipped("No row has both a label and probabilities.");
    const value = Math.max(0, ece - eceFloor);
    const held = holds(value, "<=", limit);
    const found = `Confidence is off from accuracy by ${fixed(ece)} (ECE), and chance gives ${fixed(eceFloor)} on ${counted(n, "row")}`;
    return {
      verdict: held ? "ok" : "risk",
      detail: `${found}; the excess of ${fixed(value)} is ${held ? "within" : "past"} the limit of ${limit}.`,
      metadata: { value, limit, n, ece, ece_floor: eceFloor },
    };
  },
};
