// Unstable: for DecGuard's own packages, which pin each other exactly.
export {
  CATALOGUE,
  type CatalogueGate,
  changeNameIn,
  gatesIn,
  metricsIn,
  nameIn,
  placeIn,
} from "./catalogue/catalogue.js";
export { type Estimate, Estimates, type Forecast } from "./catalogue/estimates.js";
export { Forecasts } from "./catalogue/forecasts.js";
export {
  type Metric,
  metricBasis,
  metricValue,
  type Needs,
  partsFor,
  restsOnOutcomes,
  type Use,
} from "./catalogue/metric.js";
export type { GateKinds, MetricNameIn } from "./catalogue/names.js";
export { SampleEstimates } from "./catalogue/sample-estimates.js";
export type { Outcomes } from "./certification/cascade.js";
export { certifyChoices } from "./certification/choices.js";
export { certifyRecall } from "./certification/recall.js";
export {
  type ChosenPoint,
  certifyEachGroup,
  certifyThreshold,
  chosenPoint,
  type Search,
} from "./certification/threshold.js";
export { coinDivergence, jsDivergence, maxAbsDelta, tvDistance } from "./distances.js";
export { ExactSum } from "./exact-sum.js";
export { hashOf, mixBits } from "./hashes.js";
export { binomialTail } from "./intervals/binomial.js";
export { bootstrapInterval } from "./intervals/bootstrap.js";
export { differenceInterval } from "./intervals/difference.js";
export { type Interval, negated, type OpenInterval } from "./intervals/interval.js";
export { studentInterval } from "./intervals/mean.js";
export { studentTail, tCritical, zCritical } from "./intervals/quantiles.js";
export { ratio, wilsonInterval } from "./intervals/rates.js";
export { holds, judgeLimit, type Level, type OnUncertain, SLACK } from "./limit.js";
export { addAt, firstOfEach, groupBy, pairsOf, sumOf } from "./lists.js";
export { negativeLogLikelihood } from "./losses.js";
export { ACTION_OUTCOMES } from "./measures/action-outcomes.js";
export { CONFIDENCE, COST, LATENCY, latencyFigures } from "./measures/amounts.js";
export { CALIBRATION, calibrationFigures, POSITIVE_CALIBRATION } from "./measures/calibration.js";
export { CONFUSION, positiveF1 } from "./measures/confusion.js";
export { FEATURES, SCORE, SCORES } from "./measures/spreads.js";
export { type Stability, stabilityOf } from "./psi.js";
export { type RandomStream, randomStream } from "./random.js";
export { type Drawn, rakedTo, scaledTo, totalWeight } from "./sample-weights.js";
export { fitScaling, HIGHEST_TEMPERATURE, LOWEST_TEMPERATURE, type Logits } from "./scaling/fit.js";
export { isSeparable } from "./scaling/separable.js";
export { Breakdown, type Group, MISSING } from "./scorecard/breakdown.js";
export { type Change, PairedScorecard } from "./scorecard/paired-scorecard.js";
export { type Part, Scorecard } from "./scorecard/scorecard.js";
export { POSITIVE, type Scored, type Scoring } from "./scorecard/scored.js";
export {
  ALWAYS_STORED,
  CORRECT,
  restoreScorecard,
  type StoredScorecard,
  storeScorecard,
  WITH_OUTCOME,
} from "./scorecard/stored-scorecard.js";
export { standingsOf } from "./standings.js";
export { binOf } from "./tallies/calibration.js";
export { f1Of } from "./tallies/cell-metrics.js";
export { Moments } from "./tallies/moments.js";
export { areaUnderRoc } from "./tallies/rank-metrics.js";
export { ExactRanking } from "./tallies/ranking.js";
export { PairedRate, RateTally } from "./tallies/rate.js";
export { SparseCounts } from "./tallies/sparse-counts.js";
export { Spread, type Spreads, type SpreadValue } from "./tallies/spread.js";
export { MOST_DROPPED_BITS } from "./tallies/value-counts.js";
