import { BaseCheck, type CheckContext, type CheckResult } from "@decguard/audit";

type Answer = string | number;

/** Below this the normal interval is too narrow to be trusted. */
const FEWEST_ROWS = 30;
const Z_95 = 1.96;

/**
 * Whether the model does better than always giving the same answer. When 95% of loans are repaid, an accuracy of 0.94
 * meets most limits and is still worse than having no model.
 */
export class BeatsBaselineCheck extends BaseCheck {
  override name = "beats_baseline";
  override category = "performance";
  /** The share of the constant answer's error that the model must remove. */
  #minSkill = 0;

  configure({ min_skill = 0, ...others }: Record<string, unknown>): void {
    const [unknown] = Object.keys(others);
    if (unknown !== undefined) throw new Error(`unknown setting ${unknown}; the only one is min_skill`);
    if (typeof min_skill !== "number" || !(min_skill >= 0 && min_skill < 1)) {
      throw new Error(`min_skill must be a number from 0 to below 1, got ${JSON.stringify(min_skill)}`);
    }
    this.#minSkill = min_skill;
  }

  run({ task, expected = [], predicted = [] }: CheckContext): CheckResult[] {
    const rows = expected.flatMap((truth, row) => {
      const answer = predicted[row] ?? null;
      return truth === null || answer === null ? [] : { truth, answer };
    });
    if (rows.length < FEWEST_ROWS) {
      return [this.result("NOT_APPLICABLE", `Fewer than ${FEWEST_ROWS} rows have both a target and a prediction.`)];
    }
    const truths = rows.map(({ truth }) => truth);
    const [baseline, errorOf] = task === "regression" ? [median(truths), distance] : [commonest(truths), mistake];
    const baselineError = mean(truths.map((truth) => errorOf(truth, baseline)));
    if (baselineError === 0) return [this.result("NOT_APPLICABLE", "The target is the same in every row.")];

    // Both answer the same rows, so the noise is that of the differences.
    const gains = rows.map(({ truth, answer }) => (errorOf(truth, baseline) - errorOf(truth, answer)) / baselineError);
    const value = mean(gains);
    const reach = Z_95 * Math.sqrt(mean(gains.map((gain) => (gain - value) ** 2)) / (rows.length - 1));
    const [low, high, limit] = [value - reach, value + reach, this.#minSkill];
    const flag = low > limit ? "OK" : high > limit ? "UNCERTAIN" : "BASELINE_RISK";
    const found = `The model removes ${percent(value)} of the error of always answering ${JSON.stringify(baseline)}`;
    const detail = `${found} (95% interval ${percent(low)} to ${percent(high)}), and must remove over ${percent(limit)}.`;
    return [this.result(flag, detail, { value, limit, interval: [low, high], baseline })];
  }
}

const mistake = (truth: Answer, answer: Answer) => Number(truth !== answer);
const distance = (truth: Answer, answer: Answer) => Math.abs(Number(truth) - Number(answer));
const percent = (share: number) => `${Math.round(share * 100)}%`;

/** Summed in sorted order, so that the order of the rows cannot change a digit. */
const mean = (values: number[]) =>
  Float64Array.from(values)
    .sort()
    .reduce((sum, value) => sum + value, 0) / values.length;

function median(values: Answer[]): Answer {
  return Float64Array.from(values, Number).sort()[Math.floor(values.length / 2)] ?? 0;
}

function commonest(labels: Answer[]): Answer {
  const counts = new Map<Answer, number>();
  for (const label of labels.toSorted()) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}
