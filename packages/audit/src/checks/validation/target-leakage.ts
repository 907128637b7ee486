import { holds } from "@decguard/metrics/internal";
import { counted, figure } from "@decguard/metrics/internal/figures";
import { featuresOf } from "../../features/features.js";
import { confidenceLevelOf, type Outcome, type StandardCheck, skipped } from "../standard-check.js";
import { verdictOf } from "../verdicts.js";
import { unexamined } from "../wording.js";
import { leakRule, type Reading, surveyOf, tooFewTargets } from "./leak-survey.js";

/** A power from here up is a copy of the target. */
const COPY = 0.99;
/** A copy is no coincidence once the odds against one are 2¹² to 1, for all features and ways to match their levels. */
const BITS_TO_SPARE = 12;

export const targetLeakage: StandardCheck<"target_leakage"> = {
  category: "validation",
  blocking: true,
  run(context, settings, shared) {
    const tooFew = tooFewTargets(context);
    if (tooFew) return tooFew;
    const survey = surveyOf(context);
    const { target, readings, modelPower } = survey;
    const [strongest] = readings;
    if (!strongest) return skipped("No feature is a number, a date or a category that varies.");

    const { limit, against, rule } = leakRule(survey, settings);
    const suspects = readings.filter(({ power }) => holds(power, ">=", limit));
    const leaks = suspects.map(({ feature, power }) => ({ feature: feature.name, power }));
    const show = ({ feature, by, power }: Reading) =>
      `${by === "presence" ? `whether ${feature.name} is filled` : feature.name} (power ${figure(power)})`;
    const least = ({ power }: Reading) => target.leastPower(power, confidenceLevelOf(shared));
    const about = (reading: Reading) => ({
      rows: target.n,
      metadata: {
        value: reading.power,
        limit,
        feature: reading.feature.name,
        by: reading.by,
        least_power: least(reading),
        model_power: modelPower,
        leaks,
      },
    });
    if (suspects.length === 0) {
      const found = `Taken one at a time, the strongest of ${counted(readings.length, "feature")} is ${show(strongest)}`;
      const detail = `${found}${against}; ${rule}${unexamined(featuresOf(context.inputs, context.categorical))}.`;
      return { verdict: "ok", detail, ...about(strongest) };
    }

    const isCopy = ({ power, levels }: Reading) =>
      power >= COPY && target.bits >= BITS_TO_SPARE + levels + Math.log2(readings.length);
    return suspects.map((reading): Outcome => {
      const isSure = isCopy(reading) || holds(least(reading), ">=", settings.min_power);
      const conclusion = isSure
        ? "so it may have leaked into the inputs"
        : `but these rows cannot tell that from chance: the power may be as low as ${figure(least(reading))}`;
      const detail = `The target can be read from ${show(reading)} alone${against}, ${conclusion}.`;
      return { verdict: verdictOf(true, isSure), detail, ...about(reading) };
    });
  },
};
