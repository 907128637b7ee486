import { figure, percent } from "@decguard/metrics/internal/figures";
import { line, type PlotOptions, rectY, ruleY } from "@observablehq/plot";
import type { Histogram } from "../../src/html/charts/widgets.js";
import { ACCENT, Chart, INK, Legend, X_AXIS, Y_AXIS } from "./chart.js";

const describe = ({ lower, upper, now, baseline }: Histogram["bins"][number]) =>
  `${figure(lower)} to ${figure(upper)}: ${percent(now)}${baseline === null ? "" : `, baseline ${percent(baseline)}`}`;

export function HistogramChart({ bins }: Histogram) {
  const steps = bins.flatMap(({ lower, upper, baseline: y }) =>
    y === null ? [] : [lower, upper].map((x) => ({ x, y })),
  );
  const options = (): PlotOptions => ({
    height: 392,
    x: { ...X_AXIS, domain: [0, 1], label: "confidence" },
    y: { ...Y_AXIS, nice: 5, tickFormat: percent, label: "records" },
    marks: [
      rectY(bins, {
        x1: "lower",
        x2: "upper",
        y: "now",
        fill: ACCENT,
        fillOpacity: 0.45,
        insetLeft: 1,
        title: describe,
      }),
      ruleY([0], { strokeOpacity: 0.4 }),
      line(steps, { x: "x", y: "y", stroke: INK, strokeWidth: 1.25 }),
    ],
  });
  return (
    <>
      <Chart label={`Records by confidence. ${bins.map(describe).join(". ")}`} options={options} />
      {steps.length > 0 && (
        <Legend
          items={[
            ["block", "now"],
            ["thin", "baseline"],
          ]}
        />
      )}
    </>
  );
}
