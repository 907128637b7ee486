import { itemAt } from "@decguard/contracts/internal";
import {
  allHaveCosts,
  byPrice,
  type CompareReport,
  calibrationLine,
  type ModelRow,
  points,
} from "@decguard/judge/internal";
import { counted, figure, percent, range, whole } from "@decguard/metrics/internal/figures";
import { note, section, tableSection } from "../blocks.js";
import { checksSection } from "../checks.js";
import type { ViewOptions } from "../outline.js";
import { automationSection, contractPolicySection, guaranteeSection } from "../parts/compare-policies.js";
import { pasteSection } from "../parts/compare-snippets.js";
import { backendLine } from "../parts/provenance.js";

export function compareOutline(report: CompareReport, { rows }: ViewOptions) {
  const [choice, automation] = ["choice", "max_error"].map((name) => report.checks.find(({ gate }) => gate === name));
  const others = report.checks.filter((check) => check !== choice && check !== automation);
  const reasons = [choice?.message, automation?.message, others.length > 0 && counted(others.length, "warning")];
  return {
    status: report.status,
    subject: itemAt(report.runs, 0).source.contract.name,
    reason: reasons.filter(Boolean).join("; "),
    facts: [...casesFacts(report), ...priceFacts(report), ...partialCostFacts(report), ...calibrationFacts(report)],
    sections: {
      checks: checksSection(others),
      models: modelsSection(report),
      automation: automationSection(report, rows),
      contractPolicy: contractPolicySection(report),
      paste: pasteSection(report, rows),
      guarantee: guaranteeSection(report),
      reports: reportsSection(report),
    },
  };
}

function casesFacts({ cases, runs }: CompareReport): string[] {
  const leftOut = [
    cases.not_shared > 0 && `${whole(cases.not_shared)} that some report lacks`,
    cases.edited > 0 && `${whole(cases.edited)} whose input differs`,
    cases.relabeled > 0 && `${whole(cases.relabeled)} whose expected label differs`,
    cases.unlabeled > 0 && `${whole(cases.unlabeled)} without a label`,
  ].filter(Boolean);
  const compared = `${counted(runs.length, "model")} on the same ${counted(cases.compared, "labelled case")}`;
  return leftOut.length > 0 ? [compared, `left out: ${leftOut.join(", ")}`] : [compared];
}

function priceFacts({ runs }: CompareReport): string[] {
  if (allHaveCosts(runs)) return [];
  const lacking = runs.filter(({ cost_per_1000 }) => cost_per_1000 === null).map(({ name }) => name);
  const which = lacking.length === runs.length ? "no answer has a cost" : `no cost is known for ${lacking.join(", ")}`;
  return [`${which}, so the reports are taken to be in the order of price, the cheapest first`];
}

function partialCostFacts({ runs, cases }: CompareReport): string[] {
  return runs.flatMap(({ name, errors, answers_with_cost: priced }) => {
    const answers = cases.compared - errors;
    if (priced === 0 || priced >= answers) return [];
    return `the cost of ${name} rests on ${whole(priced)} of its ${counted(answers, "answer")}; the others give none`;
  });
}

function calibrationFacts({ runs }: CompareReport): string[] {
  return runs.flatMap(({ name, source: { contract } }) =>
    contract.calibration ? `${name} is calibrated: ${calibrationLine(contract.calibration)}` : [],
  );
}

function modelsSection({ models, best, confidence_level }: CompareReport) {
  const rivalsTie = models.some(({ name, tied_with_best }) => tied_with_best && name !== best);
  const level = percent(confidence_level);
  return tableSection(
    "Models, the cheapest first",
    {
      head: ["model", "accuracy", `${level} interval`, "macro F1", "ECE", "errors", "p95 ms", "cost/1,000", ""],
      items: byPrice(models),
      row: (model) => [
        model.name,
        figure(model.accuracy),
        range(model.accuracy_interval),
        figure(model.macro_f1),
        figure(model.ece),
        whole(model.errors),
        figure(model.latency_p95_ms),
        figure(model.cost_per_1000),
        standing(model, best),
      ],
    },
    rivalsTie &&
      note(`"Not told apart" does not mean as good: these cases do not show a difference, and more of them might.`),
    models.some(({ errors }) => errors > 0) && note("An error is a case with no valid answer. It counts as wrong."),
    models.some(({ beaten_by }) => beaten_by) &&
      note("A model is beaten by one that, on these cases, is no less accurate, no dearer and no slower."),
  );
}

function standing({ name, tied_with_best, may_be_worse_by, beaten_by }: ModelRow, best: string): string {
  const tie = `not told apart, up to ${points(may_be_worse_by)} worse`;
  const place = name === best ? "best" : tied_with_best ? tie : "worse";
  return beaten_by ? `${place}; beaten by ${beaten_by}` : place;
}

function reportsSection({ runs }: CompareReport) {
  return section("Reports", {
    kind: "table",
    head: ["model", "report", "answered by"],
    rows: runs.map(({ name, source }) => [
      name,
      source.path ?? "given in code",
      backendLine({ ...source.backend, name: "default" }),
    ]),
  });
}
