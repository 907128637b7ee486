import type { Finding } from "@decguard/audit/internal";
import { wilsonInterval } from "@decguard/metrics/internal";
import { z } from "zod";
import type { AuditReport } from "../../../documents/audit.js";
import { interval } from "../../../documents/check.js";
import { counted, figure, range, whole } from "../../../figures.js";
import { note, section, table } from "../../blocks.js";
import { auditView } from "../../views/audit.js";
import { arrange, markOf, plotted, type Take } from "../arrange.js";
import type { PageContent, PageOptions, PageSection } from "../page.js";

const MOST_GROUPS = 20;
const MOST_COMPARISONS = 40;
/** That of the audit's own intervals. */
const LEVEL = 0.95;

/** The metadata of a finding that compares groups. A custom check's may be anything. */
const comparisonSchema = z.object({
  attribute: z.string(),
  value: z.number(),
  limit: z.number(),
  interval,
  favourable: z.array(z.string()).optional(),
  groups: z.custom<object>((groups) => typeof groups === "object" && groups !== null),
});
const groupSchema = z.looseObject({ n: z.number() });

type Comparison = z.output<typeof comparisonSchema> & Pick<Finding, "check">;

export function auditPage(report: AuditReport, options: PageOptions): PageContent {
  return arrange("Audit", auditView(report, options), (take) => groupSections(report.findings, take));
}

export function groupSections(findings: readonly Finding[], take: Take): PageSection[] {
  const all = findings.flatMap(({ check, metadata }): Comparison[] => {
    const { data } = comparisonSchema.safeParse(metadata);
    return data ? [{ ...data, check }] : [];
  });
  const comparisons = all.slice(0, MOST_COMPARISONS);
  const name = ({ check, attribute }: Comparison) => `${check} by ${attribute}`;
  const gaps = section(
    "Gaps between groups",
    table(["check", "gap", "interval", "limit"], comparisons, (c) => [
      name(c),
      figure(c.value),
      range(c.interval),
      figure(c.limit),
    ]),
    all.length > comparisons.length && note(`and ${counted(all.length - comparisons.length, "more comparison")}`),
  );
  const marks = new Map(comparisons.map((c) => [name(c), markOf(c.value, c.interval, c.limit)]));
  const lead = "The upright line is the limit. A gap is past it only when its whole interval is.";
  return [
    ...gaps.map((part) => plotted(part, lead, marks)),
    ...comparisons.flatMap(ratesSection),
    ...take(/^Groups by/).map((part) => ({ ...part, half: true })),
  ];
}

/** A finding keeps each group's size, which is what its `rate` is a share of. */
function ratesSection({ attribute, favourable = [], groups }: Comparison): PageSection[] {
  const rates = Object.entries(groups)
    .flatMap(([group, figures]) => {
      const { data } = groupSchema.safeParse(figures);
      if (typeof data?.rate !== "number") return [];
      const { n, rate } = data;
      return { group, n, rate, interval: wilsonInterval(Math.round(rate * n), n, LEVEL) };
    })
    .sort((a, b) => b.n - a.n);
  const rows = table(
    ["group", "rows", "rate", "interval"],
    rates,
    ({ group, n, rate, interval }) => [group, whole(n), figure(rate), range(interval)],
    MOST_GROUPS,
  );
  const marks = new Map(rates.map(({ group, rate, interval }) => [group, markOf(rate, interval)]));
  const lead = `How often each group is given ${favourable.map((label) => `“${label}”`).join(" or ") || "the outcome"}, with a 95% interval.`;
  return section(`Rates by ${attribute}`, rows).map((part) => plotted(part, lead, marks));
}
