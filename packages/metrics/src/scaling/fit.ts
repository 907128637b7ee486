import { numberAt } from "../lists.js";

/** A labelled answer: the logarithm of each label's probability, and the position of the right label. */
export interface Logits {
  logits: readonly number[];
  truth: number;
}

/** Each logit is divided by `temperature`, and `bias` is then added to the first. */
export interface Scaling {
  temperature: number;
  bias: number;
}

/** The temperatures that a fit keeps within. Without limits, some cases would take it to 0 or to infinity. */
export const LOWEST_TEMPERATURE = 0.01;
export const HIGHEST_TEMPERATURE = 100;

/** The search is over 1 / temperature, in which the loss is convex. */
interface Point {
  slope: number;
  bias: number;
}

const LEAST_SLOPE = 1 / HIGHEST_TEMPERATURE;
const MOST_SLOPE = 1 / LOWEST_TEMPERATURE;
const MOST_STEPS = 200;
const MOST_HALVINGS = 50;

/** The search ends when a step would gain less than this in the mean loss. */
const LEAST_GAIN = 1e-15;

/** Keeps a step finite where the cases leave a direction open, as when every answer has the same probabilities. */
const DAMPING = 1e-12;

/**
 * The scaling under which the right labels are likeliest, by Newton's method. With `hasBias` it is Platt's scaling,
 * which is a logistic regression on the log-odds, and otherwise the bias stays 0.
 */
export function fitScaling(cases: readonly Logits[], hasBias: boolean): Scaling {
  let point = { slope: 1, bias: 0 };
  let shape = shapeAt(cases, point);
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const step = newtonStep(point, shape, hasBias);
    const promised = -(step.slope * shape.bySlope + step.bias * shape.byBias);
    const next = promised > LEAST_GAIN ? descend(cases, point, step, shape.loss) : undefined;
    if (!next) break;
    ({ point, shape } = next);
  }
  return { temperature: 1 / point.slope, bias: point.bias };
}

type Shape = ReturnType<typeof shapeAt>;

/** The mean negative log-likelihood at a point, with its first and second derivatives. */
function shapeAt(cases: readonly Logits[], { slope, bias }: Point) {
  const shape = { loss: 0, bySlope: 0, byBias: 0, bySlopeTwice: 0, byBiasTwice: 0, byBoth: 0 };
  const share = 1 / cases.length;
  for (const { logits, truth } of cases) {
    const own = numberAt(logits, truth);
    const scores = logits.map((logit, position) => slope * logit + (position === 0 ? bias : 0));
    const top = Math.max(...scores);

    // The moments, under the scaled probabilities, of how far a label's logit is above the right label's.
    let total = 0;
    let leads = 0;
    let squares = 0;
    for (let position = 0; position < logits.length; position++) {
      const weight = Math.exp(numberAt(scores, position) - top);
      const lead = numberAt(logits, position) - own;
      total += weight;
      leads += weight * lead;
      squares += weight * lead * lead;
    }
    const meanLead = leads / total;
    const first = Math.exp(numberAt(scores, 0) - top) / total;

    shape.loss += share * (Math.log(total) + top - numberAt(scores, truth));
    shape.bySlope += share * meanLead;
    shape.byBias += share * (first - Number(truth === 0));
    shape.bySlopeTwice += share * Math.max(0, squares / total - meanLead * meanLead);
    shape.byBiasTwice += share * first * (1 - first);
    shape.byBoth += share * first * (numberAt(logits, 0) - own - meanLead);
  }
  return shape;
}

/** The step to the lowest point of the loss's quadratic model, among those whose temperature is within its limits. */
function newtonStep(from: Point, shape: Shape, hasBias: boolean): Point {
  const { bySlope, byBias, byBoth } = shape;
  const biasCurvature = shape.byBiasTwice + DAMPING;
  // How far the best bias moves for each unit that the slope does.
  const coupling = hasBias ? -byBoth / biasCurvature : 0;
  const slopeCurvature = Math.max(0, shape.bySlopeTwice + coupling * byBoth) + DAMPING;
  const wanted = from.slope - (bySlope + coupling * byBias) / slopeCurvature;
  const slope = Math.min(MOST_SLOPE, Math.max(LEAST_SLOPE, wanted)) - from.slope;
  return { slope, bias: hasBias ? coupling * slope - byBias / biasCurvature : 0 };
}

/** Halves the step until it lowers the loss. Undefined when none does. */
function descend(cases: readonly Logits[], from: Point, step: Point, loss: number) {
  for (let halvings = 0; halvings < MOST_HALVINGS; halvings++) {
    const length = 2 ** -halvings;
    const point = { slope: from.slope + length * step.slope, bias: from.bias + length * step.bias };
    const shape = shapeAt(cases, point);
    if (shape.loss < loss) return { point, shape };
  }
  return undefined;
}
