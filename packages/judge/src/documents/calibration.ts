import { calibrationSchema, count, itemAt, share, textMap } from "@decguard/contracts/internal";
import type { Calibration } from "@decguard/policy";
import { z } from "zod";
import { interval } from "./check.js";
import { stampShape, verdictShape } from "./envelope.js";
import { reliabilitySchema } from "./test-metrics.js";
import { provenanceSchema } from "./test-report.js";

export const CALIBRATION_METRICS = ["ece", "nll", "brier", "accuracy"] as const;
export type CalibrationMetric = (typeof CALIBRATION_METRICS)[number];

const metricName = z.enum(CALIBRATION_METRICS);

const metricsSchema = z.strictObject({ ece: z.number(), nll: z.number(), brier: z.number(), accuracy: share });

const figuresSchema = metricsSchema.extend({
  reliability: reliabilitySchema,
  /** For a `noul` decision. */
  positive_reliability: reliabilitySchema.optional(),
});

export const calibrationEvidenceSchema = z.object({
  calibration_version: z.literal("1"),
  ...stampShape,
  /** Its `contract.calibration` plays no part: a fit always starts from the raw probabilities. */
  source: provenanceSchema,
  confidence_level: share,
  /** The fit to all the cases, under its backend's name, as a contract takes it. */
  calibration: textMap(calibrationSchema).refine((map) => Object.keys(map).length === 1, "must name one backend"),
  counts: z.strictObject({
    /** The cases with a label and an answer. Every figure is of these. */
    fitted: count,
    /** Those of them in which, under the fit, another label is likelier than the right one. */
    wrong: count,
    unlabeled: count,
    /** The labelled cases that got no answer. */
    unanswered: count,
  }),
  /** Whether the probabilities tell the labels apart so well that no temperature is best. */
  separable: z.boolean(),
  /** Whether the run stopped before its last case. */
  stopped_early: z.boolean(),
  folds: count,
  /** Of the raw probabilities. */
  before: figuresSchema,
  /** Each case is under a calibration that was fitted to the other folds. */
  after: figuresSchema,
  /** Each case is under `calibration`, as `report --contract` would show the run. */
  in_sample: metricsSchema,
  /** The paired interval of each metric's `after` − `before`. */
  change_intervals: z.record(metricName, interval.nullable()),
});

export const calibrationReportSchema = calibrationEvidenceSchema
  .extend({
    ...verdictShape,
    /** Whether enough cases show that `calibration` is a real gain. */
    recommended: z.boolean(),
  })
  .strict();

export type CalibrationFigures = z.output<typeof figuresSchema>;
export type CalibrationEvidence = z.output<typeof calibrationEvidenceSchema>;
export type CalibrationReport = z.output<typeof calibrationReportSchema>;

/** The document's one calibration, and the name of its backend. */
export function fitOf({ calibration }: CalibrationEvidence) {
  const [backend, fit] = itemAt(Object.entries(calibration), 0);
  return { backend, fit };
}

/** `temperature 1.4661, bias -0.2`. It is written in full, as the contract has it. */
export function calibrationLine({ temperature, bias }: Calibration): string {
  return `temperature ${temperature}${bias === undefined ? "" : `, bias ${bias}`}`;
}
