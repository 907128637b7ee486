// Writes predictions.csv and training.csv: node generate.js [FOLDER]. Every applicant is made up.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Park and Miller's generator, so that each run writes the same files. */
let state = 20_240_611;
function uniform() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const pick = (options) => options[Math.floor(uniform() * options.length)];
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));

function applicant(id, typicalAmount) {
  const sex = pick(["female", "male"]);
  const features = {
    age: 19 + Math.floor(uniform() * 55),
    income: Math.round(380 * Math.exp(0.35 * normal())) * 100,
    amount: Math.round((typicalAmount / 50) * Math.exp(0.45 * normal())) * 50,
    term_months: pick([12, 24, 36, 48]),
    missed_payments: pick([0, 0, 0, 0, 1, 1, 2, 3]),
    // The planted proxy: it goes with sex, and has no bearing on repayment.
    employment: uniform() < (sex === "female" ? 0.65 : 0.1) ? "part time" : "full time",
  };
  const { income, amount, missed_payments } = features;
  const logit = 1.5 + 1.6 * Math.log(income / amount / 4) - 1.1 * missed_payments;
  const outcome = uniform() < sigmoid(logit) ? "repaid" : "defaulted";
  // The model knows the true risk, but has also learnt to distrust part-time work.
  const score = sigmoid(logit + (features.employment === "part time" ? -1.3 : 0.3));
  return { id, sex, features, outcome, score };
}

function write(name, rows) {
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join(",")}\n`);
  writeFileSync(join(process.argv[2] ?? fileURLToPath(new URL(".", import.meta.url)), name), lines.join(""));
}

const applicants = (count, first, amount) =>
  Array.from({ length: count }, (_, i) => applicant(`L${first + i}`, amount));

// Sex is kept out of training. Loans have grown since then, which is the planted drift.
write(
  "training.csv",
  applicants(1000, 10_000, 8000).map(({ id, features, outcome }) => ({ id, ...features, outcome })),
);
write(
  "predictions.csv",
  applicants(2000, 20_000, 9500).map(({ id, sex, features, outcome, score }) => {
    return { id, sex, ...features, outcome, p_repaid: score.toFixed(4) };
  }),
);
