import { OWN_CODE, recordedCode } from "@decguard/backends/internal";
import { UNEQUAL_WEIGHTS } from "@decguard/contracts/internal";
import { CALIBRATION_METRICS, type CalibrationReport, calibrationLine, fitOf } from "@decguard/judge/internal";
import { counted, fineFigure, percent, range } from "@decguard/metrics/internal/figures";
import { note, section, tableSection, yaml, yamlText } from "../blocks.js";
import { runLine, thresholdFact } from "../parts/provenance.js";

export function calibrationOutline(report: CalibrationReport) {
  const { source } = report;
  return {
    status: report.status,
    subject: source.contract.name,
    reason: report.checks.map(({ message }) => message).join("; "),
    facts: [...fitFacts(report), ...thresholdFact(source.contract), runLine(source)],
    sections: { snippet: snippetSection(report), figures: figuresSection(report) },
  };
}

function fitFacts(report: CalibrationReport): string[] {
  const { counts, source, stopped_early } = report;
  const { calibration: earlier } = source.contract;
  const leftOut = [
    counts.unlabeled > 0 && `${counted(counts.unlabeled, "case")} with no label`,
    counts.unanswered > 0 && `${counted(counts.unanswered, "labelled case")} with no answer`,
  ].filter((part) => part !== false);
  return [
    `${calibrationLine(fitOf(report).fit)}, fitted to ${counted(counts.fitted, "labelled answer")}`,
    leftOut.length > 0 && `left out: ${leftOut.join(", and ")}`,
    source.unequal_weights === true && UNEQUAL_WEIGHTS,
    stopped_early && "the run stopped early, so these are a random part of its cases",
    earlier !== undefined &&
      `fitted from the raw probabilities: the run's own ${calibrationLine(earlier)} plays no part`,
  ].filter((fact) => fact !== false);
}

/** The check `fit` is there only when no temperature fits. */
export const isSoundFit = ({ checks }: CalibrationReport) => !checks.some(({ gate }) => gate === "fit");

/** A gain that may be chance is still worth trying on other cases. A loss, or a fit that is unsound, is not. */
export const isWorthTrying = (report: CalibrationReport) => isSoundFit(report) && report.after.nll < report.before.nll;

function snippetSection(report: CalibrationReport) {
  if (!isWorthTrying(report)) return [];
  const { backend, fit } = fitOf(report);
  const bias = fit.bias === undefined ? "" : `, bias: ${fit.bias}`;
  return section(
    report.recommended ? "To add to the contract" : "To try on more cases, before it goes in the contract",
    yaml(["calibration:", `  ${yamlText(backend)}: { temperature: ${fit.temperature}${bias} }`]),
    note("If the contract has a calibration section, put the second line there, in place of any for this backend."),
    backend === "default" &&
      recordedCode(report.source.backend) &&
      note(
        `Your code goes by default here. If the contract's backend is another model, declare your code under backends as { provider: ${OWN_CODE} }, and use that name.`,
      ),
    note("Every threshold then applies to the calibrated probabilities. Certify it again, on other cases than these."),
  );
}

function figuresSection({ before, after, in_sample, change_intervals, confidence_level, folds }: CalibrationReport) {
  return tableSection(
    "Before and after",
    {
      head: ["metric", "before", "after", "change", `${percent(confidence_level)} interval`, "in sample"],
      items: CALIBRATION_METRICS,
      row: (name) => [
        name,
        fineFigure(before[name]),
        fineFigure(after[name]),
        fineFigure(after[name] - before[name]),
        range(change_intervals[name], (end) => fineFigure(Number(end))),
        fineFigure(in_sample[name]),
      ],
    },
    note(`"After" is cross-validated in ${folds} folds: each case is measured under a fit that did not see it.`),
    note('"In sample" is what this run shows under the fit to all its cases.'),
  );
}
