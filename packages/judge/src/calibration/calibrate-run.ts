import { rawDistributionOf } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import { answerShortfall, itemAt, Labels, optionName } from "@decguard/contracts/internal";
import {
  CALIBRATION,
  CATALOGUE,
  fitScaling,
  isSeparable,
  type Logits,
  Moments,
  metricValue,
  negativeLogLikelihood,
  PairedScorecard,
  POSITIVE_CALIBRATION,
  partsFor,
  randomStream,
  Scorecard,
  type Scored,
  studentInterval,
} from "@decguard/metrics/internal";
import { counted } from "@decguard/metrics/internal/figures";
import type { Calibration } from "@decguard/policy";
import { calibrate, PROBABILITY_FLOOR, selectLabel } from "@decguard/policy/internal";
import {
  CALIBRATION_METRICS,
  type CalibrationFigures,
  type CalibrationMetric,
  type CalibrationReport,
} from "../documents/calibration.js";
import type { Stamp } from "../documents/envelope.js";
import type { Run, TestReport } from "../documents/test-report.js";
import { backendInContract } from "../runs/backend-name.js";
import { provenanceOf } from "../runs/provenance.js";
import { scoringOfRun } from "../runs/scored-cases.js";
import { ENOUGH_CASES, judgeCalibration } from "./judge.js";

const FOLDS = 5;

interface Example extends Logits {
  raw: number[];
}

/** Fits a calibration to a run's raw answers, and measures it on cases that it was not fitted to. */
export function calibrateRun(run: Run, stamp: Stamp): CalibrationReport {
  const { report } = run;
  const { contract, evaluation, results } = report;
  const examples = examplesOf(report);
  requireCalibratable(report, examples.length);

  const hasBias = contract.type === "noul";
  const folds = Math.min(FOLDS, examples.length);
  const metrics = CALIBRATION_METRICS.map((name) => CATALOGUE[name]);
  const scoring = scoringOfRun(contract, evaluation);
  const card = new PairedScorecard(scoring, [...metrics, CATALOGUE.positive_ece]);
  const nllChanges = new Moments();
  for (let fold = 0; fold < folds; fold++) {
    const isHeldOut = (position: number) => position % folds === fold;
    const others = examples.filter((_, position) => !isHeldOut(position));
    const ofOthers = fit(others, hasBias);
    for (const { raw, truth } of examples.filter((_, position) => isHeldOut(position))) {
      const calibrated = calibrate(raw, ofOthers);
      card.add(scored(raw, truth, contract.threshold), scored(calibrated, truth, contract.threshold));
      nllChanges.add(negativeLogLikelihood(calibrated, truth) - negativeLogLikelihood(raw, truth));
    }
  }

  const calibration = fit(examples, hasBias);
  const inSample = new Scorecard(scoring, partsFor(metrics, scoring));
  for (const { raw, truth } of examples) inSample.add(scored(calibrate(raw, calibration), truth, contract.threshold));

  const unlabeled = results.filter(({ expected }) => expected === null).length;
  // The gates' interval for NLL leaves room for an unseen case to change by 34.5. That would hide most real gains.
  const intervalOf = (name: CalibrationMetric) =>
    name === "nll"
      ? studentInterval(nllChanges, evaluation.confidence_level)
      : card.change(CATALOGUE[name], evaluation.confidence_level).interval;
  return judgeCalibration({
    calibration_version: "1",
    ...stamp,
    source: provenanceOf(run),
    confidence_level: evaluation.confidence_level,
    calibration: { [backendInContract(report)]: calibration },
    counts: {
      fitted: examples.length,
      wrong: examples.filter((example) => isBeaten(example, calibration)).length,
      unlabeled,
      unanswered: results.length - unlabeled - examples.length,
    },
    separable: isSeparable(examples, hasBias),
    stopped_early: report.until_sure !== undefined,
    folds,
    before: figuresOf(card.baseline),
    after: figuresOf(card.candidate),
    in_sample: metricsOf(inSample),
    change_intervals: byMetric(intervalOf),
  });
}

/** The labelled answers, in a random order that depends only on their ids. So the folds do not follow the file's order. */
function examplesOf({ contract, results }: TestReport): Example[] {
  const labels = new Labels(contract.labels);
  const byId = results.toSorted((one, other) => (one.case_id < other.case_id ? -1 : 1));
  const examples = byId.flatMap(({ result, expected }) => {
    if (!result || expected === null) return [];
    const raw = rawDistributionOf(result, contract.labels);
    const logits = raw.map((p) => Math.log(Math.max(p, PROBABILITY_FLOOR)));
    return { raw, logits, truth: labels.positionOf(expected) };
  });
  return randomStream("calibration folds").shuffle(examples);
}

function requireCalibratable({ backend, until_sure }: TestReport, cases: number): void {
  const refuse = (message: string) => new DecGuardError("report", message);
  const shortfall = answerShortfall("distribution", backend, "the report's backend");
  if (shortfall) throw refuse(`a calibration ${shortfall}`);
  // A stopping rule does not change the likelihood. But a run that stops very soon does so on answers that are extreme.
  if (until_sure && cases < ENOUGH_CASES) {
    const stopped = `the run stopped early, after ${counted(cases, "labelled answer")}`;
    throw refuse(`${stopped}, which are too few to be a fair sample; test again without ${optionName("untilSure")}`);
  }
  if (cases < 2) {
    throw refuse(
      `too few cases: a calibration takes answered cases with an expected label, and the report has ${cases}`,
    );
  }
}

/** Rounded as it is printed, so that what is measured is what a contract would hold. */
function fit(examples: readonly Example[], hasBias: boolean): Calibration {
  const { temperature, bias } = fitScaling(examples, hasBias);
  // Adding 0 turns -0 into 0.
  const rounded = (value: number) => Number(value.toFixed(4)) + 0;
  return { temperature: rounded(temperature), ...(hasBias && { bias: rounded(bias) }) };
}

function scored(distribution: number[], truth: number, threshold: number | undefined): Scored {
  const selected = selectLabel(distribution, threshold);
  return { distribution, truth, selected, confidence: itemAt(distribution, selected), correct: selected === truth };
}

function isBeaten({ raw, truth }: Example, calibration: Calibration): boolean {
  const distribution = calibrate(raw, calibration);
  return itemAt(distribution, truth) < Math.max(...distribution);
}

function byMetric<Value>(read: (name: CalibrationMetric) => Value): Record<CalibrationMetric, Value> {
  return { ece: read("ece"), nll: read("nll"), brier: read("brier"), accuracy: read("accuracy") };
}

function metricsOf(card: Scorecard): Record<CalibrationMetric, number> {
  return byMetric((name) => {
    const value = metricValue(CATALOGUE[name], card);
    if (value === null) throw new RangeError(`labelled answers gave no ${name}`);
    return value;
  });
}

function figuresOf(card: Scorecard): CalibrationFigures {
  const positive = card.find(POSITIVE_CALIBRATION);
  return {
    ...metricsOf(card),
    reliability: card.tally(CALIBRATION).reliability(),
    ...(positive && { positive_reliability: positive.reliability() }),
  };
}
