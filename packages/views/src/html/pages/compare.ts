import { allHaveCosts, type CompareReport, certifiedRows, rowName } from "@decguard/judge/internal";
import { exactPercent } from "@decguard/metrics/internal/figures";
import type { compareOutline } from "../../outline/kinds/compare.js";
import type { Layout, PageSection, SectionsOf } from "../page.js";
import { asHalf, drawn } from "../sections/arrange.js";

type Sections = SectionsOf<typeof compareOutline>;

export function comparePage(report: CompareReport, sections: Sections): Layout<Sections> {
  const charts = [accuracyChart(report), ...automationChart(report)];
  return {
    title: "Comparison",
    sections: {
      checks: sections.checks,
      charts: charts.map((chart) => ({ ...chart, half: charts.length > 1 })),
      models: sections.models,
      automation: sections.automation,
      contractPolicy: sections.contractPolicy,
      paste: sections.paste,
      guarantee: sections.guarantee.map(asHalf),
      reports: sections.reports.map(asHalf),
    },
  };
}

function accuracyChart({ models }: CompareReport): PageSection {
  const hasCosts = allHaveCosts(models);
  const points = models.map((model, position) => ({
    name: model.name,
    price: hasCosts ? Number(model.cost_per_1000) : position + 1,
    value: model.accuracy,
    interval: model.accuracy_interval,
    isBeaten: model.beaten_by !== null,
  }));
  return {
    title: `Accuracy against ${hasCosts ? "cost" : "the order of price"}`,
    lead: "Up and to the left is better. Each line is an interval, and a hollow dot is a model that another beats.",
    blocks: [drawn({ kind: "frontier", points, quality: "accuracy", hasCosts })],
  };
}

/** A cascade has no place in a mere order of price, so this needs costs. */
function automationChart(report: CompareReport): PageSection[] {
  const rows = certifiedRows(report);
  if (report.max_error === null || rows.length === 0 || !allHaveCosts(rows)) return [];
  const points = rows.map((row) => ({
    name: rowName(row),
    price: Number(row.cost_per_1000),
    value: row.accepted / report.cases.compared,
    interval: null,
    isBeaten: "first" in row && row.beaten_by !== null,
  }));
  return [
    {
      title: "Share automated against cost",
      lead: `With an error of at most ${exactPercent(report.max_error)}. A hollow dot is a cascade that another row beats.`,
      blocks: [drawn({ kind: "frontier", points, quality: "automated", hasCosts: true })],
    },
  ];
}
