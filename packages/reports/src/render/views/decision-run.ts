import type { RunReport } from "../../documents/decision-run.js";
import { figure } from "../../figures.js";
import { section, table } from "../blocks.js";
import type { Outline, ViewOptions } from "../outline.js";
import { backendLine } from "./provenance.js";

export function runView(
  { status, contract, action, route, backend, result }: RunReport,
  { rows }: ViewOptions,
): Outline {
  const likeliest = contract.labels
    .map((label) => ({ label, p: result.probabilities[label] ?? 0 }))
    .sort((a, b) => b.p - a.p);
  return {
    status,
    subject: contract.name,
    reason: `${backend ? `${action} to ${backend}` : action} (route ${route}): ${result.selected} at ${figure(result.confidence)}`,
    facts: [`answered by ${backendLine({ ...result, name: result.backend })}`],
    sections: section(
      "Answer",
      table(["label", "p"], likeliest, ({ label, p }) => [label, figure(p)], rows),
    ),
  };
}
