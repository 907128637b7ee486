import type { ThresholdReport } from "../../../documents/threshold.js";
import { thresholdView } from "../../views/threshold.js";
import { arrange, drawn } from "../arrange.js";
import type { PageContent } from "../page.js";

const MOST_POINTS = 500;

export function thresholdPage(report: ThresholdReport): PageContent {
  const { curve, threshold: chosen, max_error: target } = report;
  const stride = Math.ceil(curve.length / MOST_POINTS);
  const points = curve
    .filter(({ threshold, accepted }, index) => accepted > 0 && (index % stride === 0 || threshold === chosen))
    .map(({ threshold, coverage, errors, accepted, error_upper_bound: bound }) => {
      return { threshold, coverage, error: errors / accepted, bound };
    });
  return arrange("Certified threshold", thresholdView(report), (take) => [
    ...take(/^To add/),
    {
      title: "Error against coverage",
      lead: "A threshold can be certified only where the upper bound on its error is within the target.",
      blocks: points.length > 0 ? [drawn({ kind: "bound", points, target, chosen })] : [],
    },
    ...take(/^Error by|^The guarantee/).map((section) => ({ ...section, half: true })),
  ]);
}
