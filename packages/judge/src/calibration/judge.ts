import { HIGHEST_TEMPERATURE, LOWEST_TEMPERATURE } from "@decguard/metrics/internal";
import { counted, fineFigure } from "@decguard/metrics/internal/figures";
import { type CalibrationEvidence, type CalibrationReport, fitOf } from "../documents/calibration.js";
import type { Check } from "../documents/check.js";
import { envelope } from "../documents/envelope.js";
import { answerCaveatChecks } from "../gates/caveats.js";
import { warning } from "../gates/plain-checks.js";

export const ENOUGH_CASES = 100;

/** It is the wrong answers that tell how unsure a model should be. */
const ENOUGH_WRONG = 10;

/** A calibration is advice, so what speaks against it warns and never fails. */
export function judgeCalibration(evidence: CalibrationEvidence): CalibrationReport {
  const { calibration_version, ...rest } = evidence;
  const flaw = flawOfFit(evidence);
  const ofFit = [flaw === undefined ? gainCheck(evidence) : warning("fit", flaw), ...sizeChecks(evidence)];
  const checks = [...ofFit, ...accuracyChecks(evidence), ...answerCaveatChecks(evidence.source)];
  const recommended = ofFit.every(({ status }) => status === "pass");
  return { calibration_version, ...envelope(evidence, checks), recommended, ...rest };
}

/** Why the likelihood has no best temperature. Such a fit can show a large gain, and is still not to be used. */
function flawOfFit(evidence: CalibrationEvidence): string | undefined {
  const { temperature } = fitOf(evidence).fit;
  if (temperature >= HIGHEST_TEMPERATURE) {
    return `no temperature fits: it runs to its limit of ${HIGHEST_TEMPERATURE}, as the probabilities say little of the right label, or the opposite; check that the labels are not mixed up`;
  }
  if (evidence.separable) {
    return "no temperature fits: the probabilities separate these cases or are the same for all, so a lower one would never look worse; add harder cases, of every label";
  }
  if (temperature <= LOWEST_TEMPERATURE) {
    return `no temperature fits: it runs to its limit of ${LOWEST_TEMPERATURE}; check that the model gives probabilities, and not scores that were scaled to sum to 1`;
  }
  return undefined;
}

/** The gain is judged by NLL, which is what the fit lowers. ECE moves by chance with the cases in each bin. */
function gainCheck({ before, after, change_intervals }: CalibrationEvidence): Check {
  const change = (name: "ece" | "nll") => `from ${fineFigure(before[name])} to ${fineFigure(after[name])}`;
  const highest = change_intervals.nll?.[1] ?? Infinity;
  if (highest < 0) {
    const message = `calibrating takes ECE ${change("ece")} and NLL ${change("nll")}`;
    return { gate: "gain", level: "warning", status: "pass", message };
  }
  const why = after.nll < before.nll ? "which may be chance" : "which is no better";
  return warning("gain", `no real gain: calibrating takes NLL ${change("nll")}, ${why}`);
}

function sizeChecks({ counts: { fitted, wrong } }: CalibrationEvidence): Check[] {
  if (fitted >= ENOUGH_CASES && wrong >= ENOUGH_WRONG) return [];
  const found = `${counted(fitted, "labelled answer")} with ${wrong} wrong`;
  const lacking = fitted < ENOUGH_CASES ? "cases" : "wrong answers";
  return [
    warning("cases", `too few ${lacking}: ${found}, and a steady fit takes ${ENOUGH_CASES} with ${ENOUGH_WRONG} wrong`),
  ];
}

/** A temperature alone keeps the likeliest label. A bias can change it, and either moves what a threshold selects. */
function accuracyChecks({ before, after, change_intervals, source }: CalibrationEvidence): Check[] {
  const highest = change_intervals.accuracy?.[1] ?? Infinity;
  if (highest >= 0) return [];
  const fall = `accuracy falls from ${fineFigure(before.accuracy)} to ${fineFigure(after.accuracy)}`;
  const advice = source.contract.threshold === undefined ? "" : ", so choose decision.threshold again";
  return [warning("accuracy", `${fall}${advice}`)];
}
