import type { ThresholdReport } from "@decguard/judge/internal";
import type { thresholdOutline } from "../../outline/kinds/threshold.js";
import type { Layout, SectionsOf } from "../page.js";
import { asHalf, drawn } from "../sections/arrange.js";

type Sections = SectionsOf<typeof thresholdOutline>;

const MOST_POINTS = 500;

export function thresholdPage(report: ThresholdReport, sections: Sections): Layout<Sections> {
  const { curve, threshold: chosen, max_error: target, recall } = report;
  const stride = Math.ceil(curve.length / MOST_POINTS);
  const points = curve
    .filter(({ threshold, accepted }, index) => accepted > 0 && (index % stride === 0 || threshold === chosen))
    .map(({ threshold, coverage, errors, accepted, error_upper_bound: bound }) => {
      return { threshold, coverage, error: errors / (recall ? recall.n_cases : accepted), bound };
    });
  const chart = {
    title: "Error against coverage",
    lead: "A threshold can be certified only where the upper bound on its error is within the target.",
    blocks:
      points.length > 0 ? [drawn({ kind: "bound", points, target, chosen, forRecall: recall !== undefined })] : [],
  };
  return {
    title: "Certified threshold",
    sections: {
      route: sections.route,
      labels: sections.labels,
      refusals: sections.refusals,
      chart: [chart],
      curve: sections.curve.map(asHalf),
      guarantee: sections.guarantee.map(asHalf),
    },
  };
}
