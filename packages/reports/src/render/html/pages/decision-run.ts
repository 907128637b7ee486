import type { RunReport } from "../../../documents/decision-run.js";
import { runView } from "../../views/decision-run.js";
import { arrange, plotted } from "../arrange.js";
import type { PageContent, PageOptions } from "../page.js";

export function runPage(report: RunReport, options: PageOptions): PageContent {
  const marks = new Map(Object.entries(report.result.probabilities).map(([label, value]) => [label, { value }]));
  return arrange("Decision", runView(report, options), (take) =>
    take(/^Answer/).map((section) =>
      plotted(section, "The probability of each label.", marks, { shape: "bar", domain: [0, 1] }),
    ),
  );
}
