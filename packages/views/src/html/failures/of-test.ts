import { existsSync } from "node:fs";
import { failingPairs } from "@decguard/fuzz/internal";
import type { TestReport } from "@decguard/judge/internal";
import { counted } from "@decguard/metrics/internal/figures";
import { note } from "../../outline/blocks.js";
import type { ViewOptions } from "../../outline/outline.js";
import { replayCommand } from "../../outline/parts/commands.js";
import { fullExamples, shrunkOf } from "../../outline/parts/example.js";
import { showcase } from "../../outline/parts/properties.js";
import type { PageBlock, PageSection } from "../page.js";
import { failingPairsSection } from "./failing-pairs.js";
import { failureOf, MOST_FAILURES } from "./failures.js";

/** Shrunk failures come first. Others are added, from among this many, for each property that has no shrunk one. */
const MOST_UNSHRUNK = 8;

/** The failures that a test's page shows in full, each with the command that replays it. */
export function failureBlocks(report: TestReport, options: ViewOptions): PageBlock[] {
  const { properties, contract } = report;
  if (!properties) return [];
  const failing = failingPairs(properties);
  const first = showcase(failing.filter(shrunkOf), MOST_FAILURES);
  const seen = new Set(first.map(({ property }) => property));
  const others = showcase(failing, MOST_UNSHRUNK).filter(({ property }) => !seen.has(property));
  const fullOf = fullExamples(report);
  const blocks = [...first, ...others].map((pair): PageBlock => {
    const full = fullOf(pair);
    const reduced = shrunkOf(pair);
    const size = reduced ? (reduced.exhausted ? "smaller" : "minimal") : "full";
    const origin = { id: pair.id, input: full.original_input, labels: contract.labels, size } as const;
    return { ...failureOf(reduced ?? full, origin, options), command: replayCommand(report, pair.id, options) };
  });
  const rest = failing.length - blocks.length;
  return rest > 0 ? [...blocks, note(`and ${counted(rest, "more failing pair")}, in the table below`)] : blocks;
}

export function pairsSection(report: TestReport, options: ViewOptions): PageSection[] {
  const { properties, contract } = report;
  if (!properties) return [];
  const pairs = failingPairs(properties).map(fullExamples(report));
  const listed = pairs.map((example) => ({ id: example.id, example, caseId: example.case_id }));
  return failingPairsSection(listed, contract.labels, options);
}

/** Says where the commands work, and what else they need. The folder's own path could give a user's name away. */
export function replayLead({ contract }: TestReport, { path }: ViewOptions): string {
  if (!path) return "Only a JSON report can be replayed, and none was written. Add -o report.json to get the commands.";
  const here = `Each command asks the model again. Run it in the folder that DecGuard was run in, where it finds ${path}`;
  if (contract.path === null) return `${here}. Add --contract with a file: this contract was built in code.`;
  if (!existsSync(contract.path)) return `${here}. Add --contract: ${contract.path} is not found from there.`;
  return `${here} and ${contract.path}.`;
}
