import type { ReplayReport } from "@decguard/judge/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import { note, section } from "../blocks.js";
import { checksSection } from "../checks.js";
import type { Block, ViewOptions } from "../outline.js";
import { answerChange, exampleLines } from "../parts/example.js";
import { backendLine } from "../parts/provenance.js";

export function replayOutline(report: ReplayReport, options: ViewOptions) {
  const { status, outcomes, source, contract, not_replayed: untried = [] } = report;
  const reproduced = outcomes.filter((outcome) => outcome.reproduced);
  const unanswered = outcomes.filter(({ error }) => error).length;
  const failures = counted(outcomes.length, "failure");

  let reason = `${whole(reproduced.length)} of ${failures} reproduced`;
  if (unanswered > 0) reason = `the backend could not answer for ${whole(unanswered)} of ${failures}`;
  if (outcomes.length === 0) reason = "the report has no failure to replay";
  if (untried.length > 0) {
    const tried = outcomes.length > 0 ? reason : "the report has no pair to replay";
    reason = `${tried}; replay cannot try ${counted(untried.length, "failed check")}`;
  }
  const entries = reproduced.slice(0, options.examples ?? options.rows).map(({ id, full, reduced }): Block => {
    const shown = reduced?.failed ? reduced : full;
    const heading = `${id}   ${answerChange(shown)}`;
    return {
      kind: "entry",
      heading,
      lines: exampleLines(
        shown === full ? "change" : "minimal",
        shown,
        { input: full.original_input, labels: contract.labels },
        options,
      ),
    };
  });
  const rest = reproduced.length - entries.length;
  return {
    status,
    subject: contract.name,
    reason,
    facts: [
      `failures from ${source.path ?? "a report"}, answered by ${backendLine(report.backend)}`,
      ...(report.contract_changed ? ["the contract has changed since; the limits are still the report's"] : []),
    ],
    sections: {
      checks: checksSection(report.checks, options.rows * 2),
      reproduced: section("Reproduced", entries, rest > 0 && note(`and ${whole(rest)} more`)),
    },
  };
}
