import type { Finding } from "@decguard/audit/internal";
import { interval, reliabilitySchema } from "@decguard/judge/internal";
import { counted, figure, percent, range, whole } from "@decguard/metrics/internal/figures";
import { z } from "zod";
import { note, tableSection } from "../../outline/blocks.js";
import type { PageSection } from "../page.js";
import { drawn, markOf, plotted } from "../sections/arrange.js";
import { CONFIDENCE_CHART, reliabilityChart, scoreChart } from "./calibration.js";

/** A finding of an earlier release, or of a custom check of the same name, may lack what a chart needs. */
function metadataOf<Schema extends z.ZodType>(findings: readonly Finding[], name: string, schema: Schema) {
  const parsed = findings.filter(({ check }) => check === name).map(({ metadata }) => schema.safeParse(metadata));
  return parsed.find(({ success }) => success)?.data;
}

const level = z.number().min(0.5).lt(1);

const calibrationSchema = z.object({
  // With weights a count is an effective number of rows, and so need not be whole.
  reliability: z.array(reliabilitySchema.element.extend({ count: z.number().min(0) })),
  reliability_of: z.array(z.string()).optional(),
  confidence_level: level,
});

export function reliabilitySection(findings: readonly Finding[]): PageSection[] {
  const found = metadataOf(findings, "calibration", calibrationSchema);
  if (!found) return [];
  const words = found.reliability_of ? scoreChart(found.reliability_of.join(" or ")) : CONFIDENCE_CHART;
  return reliabilityChart(found.reliability, { ...words, title: "Reliability" }, found.confidence_level);
}

const bandsSchema = z.object({
  bands: z.array(
    z.object({
      from: z.number(),
      to: z.number(),
      n: z.number(),
      mean_actual: z.number(),
      mean_predicted: z.number(),
      mae: z.number().optional(),
      ratio: z.number().nullable(),
      interval: interval.nullable(),
    }),
  ),
  confidence_level: level,
  density: z
    .object({ from: z.number(), to: z.number(), counts: z.array(z.array(z.number())), outside: z.number() })
    .nullish(),
});

export function fitSection(findings: readonly Finding[]): PageSection[] {
  const { bands = [], density = null } = metadataOf(findings, "actual_vs_expected", bandsSchema) ?? {};
  if (bands.length === 0) return [];
  const means = bands.map(({ mean_predicted: predicted, mean_actual: actual }) => ({ predicted, actual }));
  const outside = density?.outside ? [note(`${counted(density.outside, "extreme row")} not drawn`)] : [];
  return [
    {
      title: "Predicted against actual",
      lead: `${density ? "A stronger shade holds more rows. " : ""}Above the diagonal, the model predicts too little.`,
      half: true,
      blocks: [drawn({ kind: "fit", means, density }), ...outside],
    },
  ];
}

export function bandsSection(findings: readonly Finding[]): PageSection[] {
  const found = metadataOf(findings, "actual_vs_expected", bandsSchema);
  if (!found) return [];
  const sections = tableSection("Error by band", {
    head: ["predicted", "rows", "mean predicted", "mean actual", "mae", "ratio", "interval"],
    items: found.bands,
    row: (band) => [
      range([band.from, band.to]),
      whole(band.n),
      ...[band.mean_predicted, band.mean_actual, band.mae, band.ratio].map(figure),
      range(band.interval),
    ],
  });
  const lead = `The ratio is actual over predicted, and the upright line is 1. The intervals hold together at ${percent(found.confidence_level)}.`;
  return sections.map((section) => plotted(section, lead, ({ ratio, interval }) => markOf(ratio, interval, 1)));
}

const lorenzSchema = z.object({
  lorenz: z.array(z.tuple([z.number(), z.number()])),
  value: z.number(),
  best_gini: z.number(),
});

export function lorenzSection(findings: readonly Finding[]): PageSection[] {
  const found = metadataOf(findings, "risk_discrimination", lorenzSchema);
  if (!found) return [];
  const gini = `The Gini is ${figure(found.value)}, where a perfect ranking gives ${figure(found.best_gini)}.`;
  const lead = `The deeper the curve sags, the better the model ranks. ${gini}`;
  return [{ title: "Lorenz curve", lead, half: true, blocks: [drawn({ kind: "lorenz", points: found.lorenz })] }];
}
