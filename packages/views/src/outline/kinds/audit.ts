import type { Finding } from "@decguard/audit/internal";
import { recordedCode } from "@decguard/backends/internal";
import { isObject, listOf } from "@decguard/contracts/internal";
import type { AuditReport } from "@decguard/judge/internal";
import { counted, figure, signed } from "@decguard/metrics/internal/figures";
import { tableSection } from "../blocks.js";
import { checksReason, checksSection } from "../checks.js";
import type { ViewOptions } from "../outline.js";
import { joinedFact } from "../parts/joined-groups.js";
import { groupsSection, joinedGroups } from "../parts/protected-groups.js";

export function auditOutline(report: AuditReport, options: ViewOptions) {
  const { status, checks, dataset, task, labels, findings } = report;
  const { weight } = report.audit;
  const positive = task === "binary" ? `, with ${labels[0]} as the positive label` : "";
  return {
    status,
    subject: dataset.path,
    reason: checksReason(checks),
    facts: [
      `${counted(dataset.n_rows, "row")}; the task is ${task}${report.task_inferred ? " (inferred)" : ""}${positive}${weight ? `; means and rates are weighted by ${weight}` : ""}`,
      ...columnFacts(report),
      ...modelFact(report),
      ...joinedFact(joinedGroups(findings)),
    ],
    sections: {
      scores: scoresSection(findings),
      checks: checksSection(checks),
      groups: groupsSection(findings, labels, options),
    },
  };
}

function modelFact({ model }: AuditReport): string[] {
  const code = model && recordedCode(model.backend);
  return code ? [`${counted(model.calls, "call")} to the ${code.kind} ${code.value}, with seed ${model.seed}`] : [];
}

/** Which columns were read as what. */
function columnFacts({ audit, other_outputs: others }: AuditReport): string[] {
  const { target, prediction, champion, expected_loss, attributions, ignore } = audit;
  const truth =
    target === undefined ? "there is no target, so the checks that need one are skipped" : `the target is ${target}`;
  return [
    prediction === undefined ? truth : `the prediction is ${prediction}; ${truth}`,
    ...(champion ? [`the champion, which is the model in use, is ${champion}`] : []),
    ...(expected_loss ? [`the expected loss is ${expected_loss}`] : []),
    ...(attributions ? [`the contributions are the columns that begin with ${attributions}`] : []),
    ...(others ? [`taken for more of the model's output, and so for no features: ${listOf(others)}`] : []),
    ...(ignore?.length ? [`ignored: ${listOf(ignore)}`] : []),
  ];
}

/** The model's scores, which `performance_thresholds` measures whether or not it has a limit, and the champion's. */
function scoresSection(findings: readonly Finding[]) {
  const metadataOf = (name: string) => findings.find(({ check }) => check === name)?.metadata;
  const compared = metadataOf("challenger_performance");
  const metrics = compared?.metrics ?? metadataOf("performance_thresholds")?.metrics;
  const champion = compared?.champion_metrics;
  // These repeat another score, or are one label's.
  const left = ["error_rate", "precision", "recall"];
  const scores = Object.entries(isObject(metrics) ? metrics : {}).flatMap(([name, value]) =>
    typeof value === "number" && !left.includes(name)
      ? { name, value, before: isObject(champion) ? champion[name] : undefined }
      : [],
  );
  const besideChampion = (before: unknown, value: number) =>
    typeof before === "number" ? [figure(before), signed(value - before)] : [figure(null), ""];
  return tableSection("Scores", {
    head: isObject(champion) ? ["metric", "challenger", "champion", "change"] : ["metric", "value"],
    items: scores,
    row: ({ name, value, before }) => [
      name,
      figure(value),
      ...(isObject(champion) ? besideChampion(before, value) : []),
    ],
  });
}
