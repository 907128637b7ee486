import type { ReplayReport } from "@decguard/judge/internal";
import { whole } from "@decguard/metrics/internal/figures";
import { note } from "../../outline/blocks.js";
import type { replayOutline } from "../../outline/kinds/replay.js";
import type { ViewOptions } from "../../outline/outline.js";
import { failingPairsSection } from "../failures/failing-pairs.js";
import { failureOf, MOST_FAILURES } from "../failures/failures.js";
import type { Layout, PageBlock, SectionsOf } from "../page.js";

type Sections = SectionsOf<typeof replayOutline>;

export function replayPage(report: ReplayReport, sections: Sections, options: ViewOptions): Layout<Sections> {
  const reproduced = report.outcomes
    .filter((outcome) => outcome.reproduced)
    .sort((a, b) => Number(b.reduced?.failed ?? false) - Number(a.reduced?.failed ?? false));
  const blocks = reproduced.slice(0, MOST_FAILURES).map(({ id, full, reduced }): PageBlock => {
    const origin = { id, input: full.original_input, labels: report.contract.labels };
    return reduced?.failed
      ? failureOf(reduced, { ...origin, size: "shrunk" }, options)
      : failureOf(full, { ...origin, size: "full" }, options);
  });
  if (reproduced.length > blocks.length)
    blocks.push(note(`and ${whole(reproduced.length - blocks.length)} more, in the table below`));
  const pairs = reproduced.map(({ id, full }) => ({ id, example: full }));
  return {
    title: "Replay",
    sections: {
      checks: sections.checks,
      reproduced: sections.reproduced.map(({ title }) => ({ title, blocks })),
      pairs: pairs.length > MOST_FAILURES ? failingPairsSection(pairs, report.contract.labels, options) : [],
    },
  };
}
