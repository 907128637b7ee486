import { rowsHaving } from "../../statistics/answers.js";
import { weightedMoments } from "../../statistics/weights.js";
import { lacking, type StandardCheck } from "../standard-check.js";
import { inOwnUnit, noRow } from "../wording.js";
import { compareMeans } from "./regression-gaps.js";

export const lossRatioParity: StandardCheck<"loss_ratio_parity"> = {
  category: "fairness",
  blocking: false,
  supportedTasks: ["regression"],
  run(context, { max_gap }, shared) {
    const { predicted, expectedLoss } = context;
    if (!expectedLoss) return lacking("loss_ratio_parity", "There is no expected loss (set expected_loss).", shared);
    const usable = (row: number) => typeof predicted?.[row] === "number" && Number(expectedLoss[row]) > 0;
    const valueAt = (row: number) => Number(predicted?.[row]) / Number(expectedLoss[row]);
    const whole = weightedMoments(context, rowsHaving(predicted).filter(usable), valueAt).mean;
    if (!whole) {
      const detail = `${noRow(context)} has an expected loss above 0 and a prediction to hold against it.`;
      return { verdict: "not_run", detail };
    }
    const relativeTo = { value: whole, phrase: "its overall mean", show: inOwnUnit };
    const mean = { key: "loss_ratio", phrase: "prediction ÷ expected loss", relativeTo, usable, valueAt };
    return compareMeans(context, mean, max_gap, shared);
  },
};
