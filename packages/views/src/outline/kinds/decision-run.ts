import { distributionOf } from "@decguard/backends/internal";
import { itemAt } from "@decguard/contracts/internal";
import type { RunReport } from "@decguard/judge/internal";
import { figure } from "@decguard/metrics/internal/figures";
import { tableSection } from "../blocks.js";
import type { ViewOptions } from "../outline.js";
import { backendLine, calibrationFact } from "../parts/provenance.js";

export function runOutline({ status, contract, action, route, backend, result }: RunReport, { rows }: ViewOptions) {
  const likeliest = distributionOf(result, contract.labels)
    .map((p, position) => ({ label: itemAt(contract.labels, position), p }))
    .sort((a, b) => b.p - a.p);
  return {
    status,
    subject: contract.name,
    reason: `${backend ? `${action} to ${backend}` : action} (route ${route}): ${result.selected} at ${figure(result.confidence)}`,
    facts: [`answered by ${backendLine({ ...result, name: result.backend })}`, ...calibrationFact(contract)],
    sections: {
      answer: tableSection("Answer", {
        head: ["label", "p"],
        items: likeliest,
        row: ({ label, p }) => [label, figure(p)],
        most: rows,
      }),
    },
  };
}
