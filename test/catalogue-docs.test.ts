import { readFileSync } from "node:fs";
import { CATALOGUE, gatesIn, placeIn } from "@decguard/metrics/internal";
import { expect, test } from "vitest";

const code = (texts) => [...new Set(texts.filter(Boolean))].map((text) => `\`${text}\``).join(", ");

function rowOf(metric) {
  const gates = (...uses) => uses.flatMap(gatesIn).flatMap((entry) => (entry.metric === metric ? entry.gate : []));
  const only = ["test", "check"].filter((use) => gates(use).length > 0);
  const remarks = [
    metric.needs.type && `For \`${metric.needs.type}\`.`,
    only.length === 1 && `Only in \`${only[0]}\`.`,
  ];
  return [
    code(gates("test", "check")),
    code(gates("diff", "drift")),
    [metric.meaning, ...remarks.filter(Boolean)].join(" "),
    code(["test", "check"].map((use) => placeIn(metric, use)?.join("."))),
  ];
}

/** Padded as the formatter would. */
function markdownTable(head, rows) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [line(head), line(widths.map((width) => "-".repeat(width))), ...rows.map(line)].join("\n");
}

test("the manual's table of metrics is the catalogue; -u writes it", async () => {
  const rows = Object.values(CATALOGUE).map(rowOf);
  const gated = rows.filter(([gates]) => gates !== "");
  const table = markdownTable(["Gate", "On a change", "Meaning", "Under `metrics`"], gated);
  const page = readFileSync("docs/metrics.md", "utf8");
  const [before, after] = page.split(/(?<=<!-- catalogue -->\n).*(?=<!-- \/catalogue -->)/s);
  await expect(`${before}\n${table}\n\n${after}`).toMatchFileSnapshot("../docs/metrics.md");
});
