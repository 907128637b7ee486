import type { ReplayReport } from "../../../documents/replay.js";
import { whole } from "../../../figures.js";
import { note } from "../../blocks.js";
import { replayView } from "../../views/replay.js";
import { arrange } from "../arrange.js";
import { failureOf, MOST_FAILURES } from "../failures.js";
import type { PageBlock, PageContent, PageOptions } from "../page.js";

export function replayPage(report: ReplayReport, options: PageOptions): PageContent {
  const reproduced = report.outcomes
    .filter((outcome) => outcome.reproduced)
    .sort((a, b) => Number(b.reduced?.failed ?? false) - Number(a.reduced?.failed ?? false));
  const blocks = reproduced.slice(0, MOST_FAILURES).map(({ id, full, reduced }): PageBlock => {
    const origin = { id, input: full.original_input, labels: report.contract.labels };
    return reduced?.failed
      ? failureOf(reduced, { ...origin, size: "shrunk" }, options)
      : failureOf(full, { ...origin, size: "full" }, options);
  });
  if (reproduced.length > blocks.length) blocks.push(note(`and ${whole(reproduced.length - blocks.length)} more`));
  return arrange("Replay", replayView(report, options), (take) =>
    take(/^Reproduced/).map(({ title }) => ({ title, blocks })),
  );
}
