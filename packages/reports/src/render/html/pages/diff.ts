import { itemAt } from "@decguard/contracts/internal";
import { metricsIn } from "@decguard/metrics/internal";
import type { DiffReport, MetricChange } from "../../../documents/diff.js";
import { figure, whole } from "../../../figures.js";
import { type diffView, surestFirst } from "../../views/diff.js";
import { markOf, plotted, withTable } from "../arrange.js";
import { type CaseGroup, caseTable } from "../case-table.js";
import type { Layout, Mark, PageOptions, PageSection, SectionsOf } from "../page.js";

type Sections = SectionsOf<typeof diffView>;
type Changed = DiffReport["changes"][number];

const GROUPS: [Changed["kind"], Omit<CaseGroup<Changed>, "cases">][] = [
  ["newly_errored", { name: "newly unanswered", tone: "warn" }],
  ["newly_wrong", { name: "newly wrong", tone: "fail" }],
  ["newly_correct", { name: "newly right", tone: "pass" }],
  ["flipped", { name: "otherwise changed", tone: "skipped" }],
  ["recovered", { name: "answered again", tone: "pass" }],
];

const deltaMark = ({ delta, interval }: MetricChange) => markOf(delta, interval, 0);

const CHANCE = "An interval that crosses the upright line may be chance.";
const TONES = { better: "pass", worse: "fail" } as const;

export function diffPage(diff: DiffReport, sections: Sections, options: PageOptions): Layout<Sections> {
  return {
    title: "Diff",
    sections: {
      checks: sections.checks,
      differences: sections.differences,
      metrics: sections.metrics.map(metricsSection),
      labels: sections.labels.map((section) => plotted(section, `Candidate less baseline. ${CHANCE}`, deltaMark)),
      segments: sections.segments.map((section) =>
        plotted(section, `The change in accuracy. ${CHANCE}`, ({ accuracy }) => deltaMark(accuracy)),
      ),
      changes: [changesSection(diff, options)],
    },
  };
}

function metricsSection(section: Sections["metrics"][number]): PageSection {
  // Milliseconds and money do not belong on the scale of the others.
  const markFor = (change: (typeof section.items)[number]) =>
    metricsIn("diff").some(({ name, section }) => name === change.name && section === "cost")
      ? null
      : deltaMark(change);
  const directions = section.items.map((change) => directionOf(change.name, markFor(change)));
  const extended = withTable(section, ({ head, rows }) => ({
    head: [...head, ""],
    rows: rows.map((cells, row) => [...cells, itemAt(directions, row) ?? ""]),
    tones: directions.map((direction) => direction && TONES[direction]),
  }));
  return plotted(extended, `Candidate less baseline. ${CHANCE}`, markFor);
}

/** Whether up is good depends on the metric, so a change that is clear of zero is also given in a word. */
function directionOf(name: string, change: Mark | null): keyof typeof TONES | null {
  if (!change?.interval) return null;
  const [low, high] = change.interval;
  const rose = low > 0;
  const fell = high !== null && high < 0;
  if (!rose && !fell) return null;
  return rose === metricsIn("diff").some((metric) => metric.name === name && metric.better === "higher")
    ? "better"
    : "worse";
}

function changesSection({ changes, counts }: DiffReport, options: PageOptions): PageSection {
  const surest = surestFirst(changes);
  const answer = ({ selected, confidence, error }: Changed["baseline"]) =>
    error?.kind ?? (confidence === null ? `${selected}` : `${selected} ${figure(confidence)}`);
  const describe = ({ case_id, input, expected, baseline, candidate }: Changed) => ({
    id: case_id,
    input,
    remark: (candidate.error ?? baseline.error)?.message ?? "",
    cells: [expected ?? "", answer(baseline), answer(candidate)],
  });
  const groups = GROUPS.map(([kind, group]) => ({ ...group, cases: surest.filter((change) => change.kind === kind) }));
  return {
    title: "Changed cases",
    lead: `${whole(changes.length)} of the ${whole(counts.matched)} that were matched.`,
    blocks: caseTable(groups, ["expected", "baseline", "candidate"], describe, options),
  };
}
