import {
  byPrice,
  type CascadeRow,
  type CompareReport,
  certifiedRows,
  type ModelRow,
  rowName,
} from "@decguard/judge/internal";
import { counted, cutFigure, exactPercent, figure, percent, range, whole } from "@decguard/metrics/internal/figures";
import { note, section, tableSection } from "../blocks.js";
import type { Section } from "../outline.js";

// The parts of a comparison's view that are about acting with no human.

type Row = ModelRow | CascadeRow;

const isBeatenCascade = (row: Row) => "first" in row && row.beaten_by !== null;

/** The certified rows, with the cascades that there is no reason to take last. */
export function worthiestFirst(report: CompareReport): Row[] {
  return certifiedRows(report).sort((a, b) => Number(isBeatenCascade(a)) - Number(isBeatenCascade(b)));
}

export function automationSection(report: CompareReport, rows: number) {
  const { max_error, models, cascades } = report;
  if (max_error === null) return [];
  const certified = worthiestFirst(report).filter((row) => "first" in row);
  const refused = cascades.length - certified.length;
  const untried = report.pairs.length - cascades.length;
  return tableSection<Row>(
    `Automated with an error of at most ${exactPercent(max_error)}`,
    {
      head: ["model or cascade", "accepted from", "automated", "wrong", "sent on", "cost/1,000", ""],
      items: [...byPrice(models), ...certified],
      most: models.length + 2 * rows,
      row: automationRow,
    },
    certified.length > 0 &&
      note("A cascade a → b asks b when a is less confident than its threshold. What neither accepts goes to a human."),
    refused > 0 && note(`${counted(refused, "cascade")} could not be certified.`),
    untried > 0 &&
      note(
        `No cascade was tried for ${counted(untried, "pair")}: the cheaper model must give a confidence, and both must have the same decision.threshold.`,
      ),
  );
}

function automationRow(row: Row): string[] {
  if (!row.policy) return [rowName(row), "", percent(0), "", "", figure(row.cost_per_1000), "not certified"];
  const isCascade = "first" in row;
  const thresholds = isCascade ? [row.first_threshold, row.second_threshold] : [row.threshold];
  return [
    rowName(row),
    thresholds.map((threshold) => (threshold ? cutFigure(threshold, "up") : "any")).join(" → "),
    percent(row.coverage),
    `${whole(row.wrong)} of ${whole(row.accepted)}`,
    isCascade ? percent(row.fallback_rate) : "",
    figure(row.cost_per_1000),
    isBeatenCascade(row) ? `${row.beaten_by} automates as much for no more` : "",
  ];
}

export function contractPolicySection({ contract, contract_policy: policy, confidence_level }: CompareReport) {
  const title = "The contract's policy";
  if (!policy) return section(title, contract !== null && note("The contract has none."));
  const { first, fallbacks, accepted, wrong } = policy;
  return section(
    title,
    {
      kind: "table",
      head: ["asks", "automated", "wrong", `error, ${percent(confidence_level)} interval`, "sent on", "cost/1,000"],
      rows: [
        [
          fallbacks.length > 0 ? rowName({ first, second: fallbacks.join(" or ") }) : first,
          percent(policy.coverage),
          `${whole(wrong)} of ${whole(accepted)}`,
          range(policy.error_interval, (error) => percent(error ?? null)),
          percent(policy.fallback_rate),
          figure(policy.cost_per_1000),
        ],
      ],
    },
    fallbacks.length > 0 &&
      !policy.has_after_fallback &&
      note("There is no policy.after_fallback, so every answer of the fallback counts as accepted."),
    note("This is measured, not certified. It flatters thresholds that were chosen on these cases."),
  );
}

export function guaranteeSection(report: CompareReport): Section[] {
  if (certifiedRows(report).length === 0) return [];
  const datasets = `at most ${exactPercent(1 - report.confidence_level)} of datasets like this`;
  return section(
    "The guarantee",
    note(`It is for all rows at once, so pick any: in ${datasets} does any certified row miss its target.`),
    note("Sharing it can make a threshold stricter than the one that decguard threshold finds for a model alone."),
    note("It holds only if the cases are a fair sample of real traffic, and no model was tuned on them."),
    report.runs.some(({ source }) => source.contract.calibration) &&
      note("A calibration counts as tuning, so it should have been fitted on other cases than these."),
  );
}
