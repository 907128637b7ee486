import { percent } from "@decguard/metrics/internal/figures";
import { areaY, line, type PlotOptions } from "@observablehq/plot";
import type { Lorenz } from "../../src/html/charts/widgets.js";
import { ACCENT, Chart, DASHED, Legend, X_AXIS, Y_AXIS } from "./chart.js";

export function LorenzChart({ points }: Lorenz) {
  const shares = { domain: [0, 1], tickFormat: percent };
  const options = (): PlotOptions => ({
    height: 380,
    x: { ...X_AXIS, ...shares, label: "share of the rows, from the lowest prediction up" },
    y: { ...Y_AXIS, ...shares, label: "share of the actual total" },
    marks: [
      areaY(points, { x: "0", y1: "0", y2: "1", fill: ACCENT, fillOpacity: 0.12 }),
      line([0, 1], { x: (end) => end, y: (end) => end, ...DASHED }),
      line(points, { x: "0", y: "1", stroke: ACCENT, strokeWidth: 2 }),
    ],
  });
  const [rows = null, total = null] = points[points.length >> 1] ?? [];
  return (
    <>
      <Chart
        label={`Lorenz curve. The ${percent(rows)} with the lowest predictions hold ${percent(total)} of the total`}
        options={options}
      />
      <Legend
        items={[
          ["line", "this model"],
          ["dashed", "a random order"],
        ]}
      />
    </>
  );
}
