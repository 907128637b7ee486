import { hasUnequalWeights, listOf, UNEQUAL_WEIGHTS } from "@decguard/contracts/internal";
import { casesAsked, keysWithoutValues, type TestReport } from "@decguard/judge/internal";
import { counted, percent, whole } from "@decguard/metrics/internal/figures";
import { checksReason, checksSection } from "../checks.js";
import { TERMINAL_ROWS, type ViewOptions } from "../outline.js";
import { breakdownSections } from "../parts/breakdowns.js";
import { cacheFact } from "../parts/cache-use.js";
import {
  breakdownFacts,
  errorsSection,
  metricsSection,
  mistakesSection,
  routesSection,
  segmentsSection,
} from "../parts/golden.js";
import { joinedFact } from "../parts/joined-groups.js";
import { confusionsSection, labelsSection } from "../parts/labels.js";
import { failuresSection, noiseFact, pairErrorsSection, propertiesSection } from "../parts/properties.js";
import { groupsSection, joinedGroups } from "../parts/protected-groups.js";
import { calibrationFact, judgedByFact, runLine, thresholdFact } from "../parts/provenance.js";

export function testOutline(report: TestReport, options: ViewOptions) {
  const { status, contract, checks, shard, mode, findings = [] } = report;
  const { classification } = report.metrics;
  // A shard has no verdict, so it shows only the cases that went unanswered.
  const judged = shard === null;
  const golden = judged && mode !== "fuzz";
  // On a terminal a pass fits one screen. A failure gets room for its causes.
  const short = options.rows <= TERMINAL_ROWS && status !== "fail";
  const brief = { ...options, rows: short ? Math.min(options.rows, 3) : options.rows };
  const ungated = checks.length === 1 && checks[0]?.gate === "max_error_rate" && checks[0].threshold === 0;

  let reason = checksReason(checks);
  if (ungated && status === "pass")
    reason = "every case was answered, but no gate is set except the implicit one on errors";
  if (shard)
    reason = `shard ${shard.index} of ${shard.count} has no verdict; decguard merge judges the JSON reports of all of them`;
  return {
    status,
    subject: contract.name,
    extent: report.until_sure && casesAsked(report.results, report.until_sure),
    reason,
    facts: [
      runLine(report),
      ...earlyStopFacts(report),
      ...(hasUnequalWeights(report.results) ? [UNEQUAL_WEIGHTS] : []),
      ...judgedByFact(contract),
      ...calibrationFact(contract),
      ...thresholdFact(contract, report.backend),
      ...usageFacts(report),
      ...cacheFact(report),
      ...noiseFact(report),
      ...(golden ? absentKeyFacts(report) : []),
      ...(golden ? joinedFact([...report.metrics.segments, ...joinedGroups(findings)]) : []),
      ...(short && golden ? breakdownFacts(report) : []),
    ],
    sections: {
      metrics: golden ? metricsSection(report) : [],
      checks: checksSection(checks),
      errors: errorsSection(report, brief),
      labels: golden ? labelsSection(contract.labels, classification, options.rows) : [],
      confusions: golden ? confusionsSection(classification, brief.rows) : [],
      groups: judged ? groupsSection(findings, report.contract.labels, brief) : [],
      segments: golden && !short ? segmentsSection(report, brief) : [],
      routes: golden && !short ? routesSection(report) : [],
      mistakes: golden ? mistakesSection(report, brief) : [],
      properties: judged ? propertiesSection(report) : [],
      breakdowns: judged ? breakdownSections(report, brief) : [],
      pairErrors: judged ? pairErrorsSection(report, brief) : [],
      failures: judged ? failuresSection(report, brief) : [],
    },
  };
}

function absentKeyFacts({ evaluation, metrics }: TestReport): string[] {
  const absent = keysWithoutValues(evaluation.segment_by, metrics.segments);
  return absent.length > 0 ? [`no case has the segment key ${absent.join(" or ")}`] : [];
}

function usageFacts({ usage }: TestReport): string[] {
  const { input_tokens, output_tokens, cost, model_versions } = usage;
  const spent = [
    input_tokens !== null && counted(input_tokens, "input token"),
    output_tokens !== null && counted(output_tokens, "output token"),
    cost !== null && `cost ${Number(cost.toPrecision(4))}`,
  ].filter(Boolean);
  const versions = model_versions.map(({ version, count }) => `${version} (${whole(count)})`);
  return [
    ...(spent.length > 0 ? [spent.join(", ")] : []),
    ...(versions.length > 1 ? [`more than one model version answered: ${listOf(versions, 5)}`] : []),
  ];
}

function earlyStopFacts({ until_sure, evaluation }: TestReport): string[] {
  if (!until_sure) return [];
  const risk = percent(1 - evaluation.confidence_level);
  return [
    `stopped early (seed ${until_sure.seed}): the chance that the full run decides any gate on an estimate otherwise is at most ${risk}`,
    "only the checks carry that guarantee; all other figures describe the cases asked",
  ];
}
