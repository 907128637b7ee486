import { itemAt, UNEQUAL_WEIGHTS, valueFor } from "@decguard/contracts/internal";
import { counted, exactPercent, percent, whole } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import { type CascadeRow, type CompareReport, type ModelRow, rowName } from "../documents/compare.js";
import type { Verdict } from "../documents/envelope.js";
import { answerCaveatChecks } from "../gates/caveats.js";
import { gapChecks } from "../origin/gaps.js";
import { whyRefused } from "../threshold/checks.js";

type Compared = Omit<CompareReport, keyof Verdict>;

/** A model that might be worse by more than this is no choice that the cases have made. */
const WIDEST_USEFUL_MARGIN = 0.1;
/** It is a warning when less than this share of the smallest report's labelled cases can be compared. */
const LEAST_COMPARED = 0.9;

export function compareChecks(compared: Compared): Check[] {
  return [
    choiceCheck(compared),
    ...automationChecks(compared),
    ...policyChecks(compared),
    ...sharedCasesChecks(compared),
    ...fairSampleChecks(compared),
    ...labelChecks(compared),
    ...gapChecks(compared.gaps),
    ...compared.runs.flatMap(({ name, source }) =>
      answerCaveatChecks(source).map((check) => ({ ...check, message: `${name}: ${check.message}` })),
    ),
  ];
}

/** A difference in accuracy, rounded up: `2.4 points`. */
export function points(difference: number): string {
  return `${(Math.ceil(difference * 1000) / 10).toFixed(1)} points`;
}

function choiceCheck({ models, best, cheapest_tied: chosen, cases }: Compared): Check {
  const margin = valueFor(new Map(models.map((model) => [model.name, model])), chosen).may_be_worse_by;
  const isClear = models.filter(({ tied_with_best }) => tied_with_best).length === 1;
  const standing =
    chosen !== best
      ? `${chosen} is the cheapest model that cannot be told from the best, ${best}`
      : `${chosen} is the best model, and ${isClear ? "every other is measurably worse" : "the cheapest of those that cannot be told from it"}`;
  const truly = chosen === best ? " than another" : "";
  const doubt = margin > 0 ? `; its accuracy might be up to ${points(margin)} worse${truly}` : "";
  if (margin <= WIDEST_USEFUL_MARGIN) return check("choice", "pass", standing + doubt);
  return check("choice", "warn", `${standing}${doubt}, so ${counted(cases.compared, "case")} cannot settle the choice`);
}

/** The rows that have a policy, those that automate the most first. */
export function certifiedRows({ models, cascades }: Pick<Compared, "models" | "cascades">): (ModelRow | CascadeRow)[] {
  return [...models, ...cascades].filter(({ policy }) => policy).sort((a, b) => b.accepted - a.accepted);
}

function automationChecks(compared: Compared): Check[] {
  const { max_error, confidence_level, refusal } = compared;
  if (max_error === null) return [];
  const target = `an error of ${exactPercent(max_error)}`;
  const rows = certifiedRows(compared);
  const [leader] = rows;
  if (!leader) {
    const why = refusal
      ? `; ${refusal.name} comes nearest: ${whyRefused(refusal, { max_error, confidence_level })}`
      : "";
    return [check("max_error", "fail", `no model or cascade can be certified for ${target}${why}`)];
  }
  // The cheaper ways to automate nearly as much are what a reader is looking for, so a model brings its best cascade.
  const cascade = rows.find((row) => "first" in row && row.beaten_by === null);
  const named = cascade && cascade !== leader ? [leader, cascade] : [leader];
  return [check("max_error", "pass", `within ${target}, ${named.map(automates).join(", and ")}`)];
}

function automates(row: ModelRow | CascadeRow): string {
  const sending = "first" in row ? `, sending ${percent(row.fallback_rate)} on` : "";
  return `${rowName(row)} automates ${percent(row.coverage)}${sending}`;
}

/** The contract's policy is measured and not certified, so this can only warn. */
function policyChecks({ contract_policy: policy, max_error }: Compared): Check[] {
  if (!policy || max_error === null || policy.wrong <= max_error * policy.accepted) return [];
  const message = `the contract's policy is wrong in ${percent(policy.wrong / policy.accepted)} of what it accepts, which is above ${exactPercent(max_error)}`;
  return [check("policy", "warn", message)];
}

function sharedCasesChecks({ runs, cases }: Compared): Check[] {
  const fewest = Math.min(...runs.map(({ source }) => source.dataset.n_labeled));
  if (cases.compared >= LEAST_COMPARED * fewest) return [];
  const message = `only ${whole(cases.compared)} of the ${counted(fewest, "labelled case")} in the smallest report could be compared, and they may be no fair sample; test the models on one dataset`;
  return [check("shared_cases", "warn", message)];
}

/** Such a sample favours the cases that the logged model was unsure of, which can reverse the order of the models. */
function fairSampleChecks({ runs }: Compared): Check[] {
  const weighted = runs.find(({ source }) => source.unequal_weights);
  return weighted ? [check("fair_sample", "warn", `${weighted.name}: ${UNEQUAL_WEIGHTS}`)] : [];
}

function labelChecks({ runs }: Compared): Check[] {
  const labelsOf = ({ source }: Compared["runs"][number]) => JSON.stringify(source.contract.labels.toSorted());
  const first = itemAt(runs, 0);
  const other = runs.find((run) => labelsOf(run) !== labelsOf(first));
  if (!other) return [];
  const message = `${first.name} and ${other.name} choose among different labels, and a model with fewer has the easier task`;
  return [check("labels", "warn", message)];
}

function check(gate: string, status: "pass" | "warn" | "fail", message: string): Check {
  return { gate, level: gate === "max_error" ? "requirement" : "warning", status, message };
}
