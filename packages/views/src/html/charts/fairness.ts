import type { Finding } from "@decguard/audit/internal";
import { interval } from "@decguard/judge/internal";
import { wilsonInterval } from "@decguard/metrics/internal";
import { figure, percent, range, whole } from "@decguard/metrics/internal/figures";
import { z } from "zod";
import { tableSection } from "../../outline/blocks.js";
import { atFaultFirst, labelAbout, mustNameLabels, risksFirst } from "../../outline/parts/protected-groups.js";
import type { PageSection } from "../page.js";
import { markOf, plotted } from "../sections/arrange.js";

/** The metadata of a finding that compares groups. A custom check's may be anything. */
const comparisonSchema = z.object({
  attribute: z.string(),
  value: z.number(),
  limit: z.number().nullable(),
  gap: z.number().optional(),
  interval,
  confidence_level: z.number().min(0.5).lt(1).default(0.95),
  favourable: z.array(z.string()).optional(),
  groups: z.custom<object>((groups) => typeof groups === "object" && groups !== null),
});
const groupSchema = z.looseObject({ n: z.number(), effective_n: z.number().optional() });

type Comparison = z.output<typeof comparisonSchema> & Pick<Finding, "check"> & { about: string };

/** The gap that each fairness finding measured, and then the rates behind each gap. */
export function comparisonSections(findings: readonly Finding[], labels: readonly string[]): PageSection[] {
  const namesLabels = mustNameLabels(findings, labels);
  const comparisons = risksFirst(findings).flatMap(({ check, metadata }): Comparison[] => {
    const { data } = comparisonSchema.safeParse(metadata);
    if (!data) return [];
    const label = namesLabels ? labelAbout(metadata) : undefined;
    const about = `by ${data.attribute}${label === undefined ? "" : `, for “${label}”`}`;
    // Where another measure decided the finding, the value and the limit are that one's.
    return [{ ...data, check, about, ...(data.gap !== undefined && { value: data.gap, limit: null }) }];
  });
  const gaps = tableSection("Gaps between groups", {
    head: ["check", "gap", "interval", "limit"],
    items: comparisons,
    row: (c) => [`${c.check} ${c.about}`, figure(c.value), range(c.interval), figure(c.limit)],
  });
  const lead = "The upright line is the limit. A gap is past it only when its whole interval is.";
  return [
    ...gaps.map((section) => plotted(section, lead, ({ value, interval, limit }) => markOf(value, interval, limit))),
    ...comparisons.flatMap((comparison) => ratesSection(comparison, findings)),
  ];
}

/** A finding keeps each group's size, which is what its `rate` is a share of. */
function ratesSection(
  { about, attribute, favourable = [], groups, confidence_level: level }: Comparison,
  findings: readonly Finding[],
): PageSection[] {
  const rates = Object.entries(groups)
    .flatMap(([group, figures]) => {
      const { data } = groupSchema.safeParse(figures);
      if (typeof data?.rate !== "number") return [];
      const { n, effective_n: size = n, rate } = data;
      return { group, n, rate, interval: wilsonInterval(rate * size, size, level) };
    })
    .sort((a, b) => b.n - a.n);
  const sections = tableSection(`Rates ${about}`, {
    head: ["group", "rows", "rate", "interval"],
    items: atFaultFirst(rates, ({ group }) => group, findings, attribute),
    row: ({ group, n, rate, interval }) => [group, whole(n), figure(rate), range(interval)],
  });
  const lead = `How often each group is given ${favourable.map((label) => `“${label}”`).join(" or ") || "the outcome"}, with a ${percent(level)} interval.`;
  return sections.map((section) => plotted(section, lead, ({ rate, interval }) => markOf(rate, interval)));
}
