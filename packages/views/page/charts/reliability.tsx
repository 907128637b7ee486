import { counted, figure, range, whole } from "@decguard/metrics/internal/figures";
import { dot, line, type PlotOptions, rect, rectY, ruleX, ruleY, text } from "@observablehq/plot";
import type { Reliability } from "../../src/html/charts/widgets.js";
import { ACCENT, Chart, DASHED, MUTED, PAPER, X_AXIS, Y_AXIS } from "./chart.js";

type Bin = Reliability["bins"][number];

export function ReliabilityChart({ bins, axes: { stated, observed } }: Reliability) {
  const describe = ({ count, confidence, accuracy, interval }: Bin) =>
    `${counted(count, "answer")} at ${stated} ${figure(confidence)}: ${observed} ${figure(accuracy)} (${range(interval)})`;
  const linked = bins.filter(({ cases }) => cases);
  const diagram = (): PlotOptions => ({
    height: 280,
    marginBottom: 8,
    x: { domain: [0, 1], axis: null },
    y: { ...Y_AXIS, domain: [0, 1], label: observed },
    marks: [
      line([0, 1], { x: (end) => end, y: (end) => end, ...DASHED }),
      ruleX(bins, {
        x: "confidence",
        y1: (bin: Bin) => bin.interval[0],
        y2: (bin: Bin) => bin.interval[1],
        stroke: ACCENT,
        strokeOpacity: 0.3,
        strokeWidth: 3,
      }),
      line(bins, { x: "confidence", y: "accuracy", stroke: ACCENT }),
      dot(bins, { x: "confidence", y: "accuracy", r: 4.5, fill: ACCENT, stroke: PAPER, title: describe }),
    ],
  });
  const counts = (width: number): PlotOptions => {
    // A count is written where it fits its bar. Every bar has it as a tooltip.
    const fits = ({ lower, upper, count }: Bin) => whole(count).length * 6 <= (upper - lower) * (width - 60) + 4;
    return {
      height: 112,
      marginTop: 22,
      x: { ...X_AXIS, domain: [0, 1], label: `${stated}, with the number of answers` },
      y: { axis: null },
      marks: [
        rectY(bins, {
          x1: "lower",
          x2: "upper",
          y: "count",
          fill: MUTED,
          fillOpacity: 0.35,
          insetLeft: 1,
          title: describe,
        }),
        text(bins.filter(fits), {
          x: (bin: Bin) => (bin.lower + bin.upper) / 2,
          y: "count",
          text: (bin: Bin) => whole(bin.count),
          dy: -8,
          fontSize: 11,
        }),
        ruleY([0], { strokeOpacity: 0.4 }),
        // A link is as tall as the chart, since a bar of a few answers is too low to press.
        rect(linked, {
          x1: "lower",
          x2: "upper",
          fill: "transparent",
          title: describe,
          href: (bin: Bin) => bin.cases?.href,
        }),
      ],
    };
  };
  return (
    <>
      <Chart label={`Reliability diagram. ${bins.map(describe).join(". ")}`} options={diagram} />
      <Chart label={`The number of answers at each ${stated}`} options={counts} hasLinks={linked.length > 0} />
    </>
  );
}
