import { DIFF_METRICS, type DiffReport, type MetricChange } from "../../../documents/diff.js";
import { figure, whole } from "../../../figures.js";
import type { Block, Section } from "../../outline.js";
import { diffView } from "../../views/diff.js";
import { arrange, markOf, plotted } from "../arrange.js";
import { type CaseGroup, caseTable } from "../case-table.js";
import type { Mark, PageContent, PageOptions, PageSection } from "../page.js";

type Changed = DiffReport["changes"][number];

const GROUPS: [Changed["kind"], Omit<CaseGroup<Changed>, "cases">][] = [
  ["newly_errored", { name: "newly unanswered", tone: "warn" }],
  ["newly_wrong", { name: "newly wrong", tone: "fail" }],
  ["newly_correct", { name: "newly right", tone: "pass" }],
  ["flipped", { name: "otherwise changed", tone: "skipped" }],
  ["recovered", { name: "answered again", tone: "pass" }],
];

const HIGHER_IS_BETTER = ["accuracy", "macro_f1"];

const deltaMark = ({ delta, interval }: MetricChange) => markOf(delta, interval, 0);

export function diffPage(diff: DiffReport, options: PageOptions): PageContent {
  // Milliseconds do not belong on the scale of the others.
  const shares = DIFF_METRICS.filter((name) => name !== "latency_p95_ms");
  const metrics = new Map(shares.map((name) => [name, deltaMark(diff.metrics[name])]));
  const segments = new Map(diff.segments.map(({ key, value, accuracy }) => [`${key}=${value}`, deltaMark(accuracy)]));
  const chance = "An interval that crosses the upright line may be chance.";
  return arrange("Diff", diffView(diff, options), (take) => {
    // The case table lists these.
    take(/^Newly |^Other changed|^Answered again/);
    return [
      ...take(/^Metrics/).map((section) =>
        plotted(withDirections(section, metrics), `Candidate less baseline. ${chance}`, metrics),
      ),
      ...take(/^Segments/).map((section) => plotted(section, `The change in accuracy. ${chance}`, segments)),
      changesSection(diff, options),
    ];
  });
}

/** Whether up is good depends on the metric, so a change that is clear of zero is also given in a word. */
function withDirections({ title, blocks }: Section, marks: ReadonlyMap<string, Mark | null>): Section {
  const direction = (name = "") => {
    const [low = 0, high] = marks.get(name)?.interval ?? [];
    const rose = low > 0;
    if (!rose && (high ?? 0) >= 0) return "";
    return rose === HIGHER_IS_BETTER.includes(name) ? "better" : "worse";
  };
  const extended = (block: Block): Block =>
    block.kind === "table"
      ? { ...block, head: [...block.head, ""], rows: block.rows.map((row) => [...row, direction(row[0])]) }
      : block;
  return { title, blocks: blocks.map(extended) };
}

function changesSection({ changes, counts }: DiffReport, options: PageOptions): PageSection {
  const surest = changes.toSorted((a, b) => (b.candidate.confidence ?? 0) - (a.candidate.confidence ?? 0));
  const answer = ({ selected, confidence, error }: Changed["baseline"]) =>
    error?.kind ?? `${selected} ${figure(confidence)}`;
  const describe = ({ case_id, input, expected, baseline, candidate }: Changed) => ({
    id: case_id,
    input,
    remark: (candidate.error ?? baseline.error)?.message ?? "",
    cells: [expected ?? "", answer(baseline), answer(candidate)],
  });
  const groups = GROUPS.map(([kind, group]) => ({ ...group, cases: surest.filter((change) => change.kind === kind) }));
  return {
    title: "Changed cases",
    lead: `${whole(changes.length)} of the ${whole(counts.matched)} that both runs have.`,
    blocks: caseTable(groups, ["expected", "baseline", "candidate"], describe, options),
  };
}
