import { counted, figure } from "@decguard/metrics/internal/figures";
import { dot, line, type PlotOptions, rect } from "@observablehq/plot";
import type { Fit } from "../../src/html/charts/widgets.js";
import { ACCENT, Chart, DASHED, INK, Legend, PAPER, X_AXIS, Y_AXIS } from "./chart.js";

const describe = ({ predicted, actual }: Fit["means"][number]) =>
  `predicted ${figure(predicted)}, actual ${figure(actual)}`;

export function FitChart({ means, density }: Fit) {
  const squares = density ? squaresOf(density) : [];
  const fullest = Math.max(...squares.map(({ count }) => count));
  const values = [...means.flatMap(Object.values), ...(density ? [density.from, density.to] : [])];
  const domain = [Math.min(...values), Math.max(...values)];
  // Amounts in the millions would not fit the margin.
  const tickFormat = Math.max(...domain.map(Math.abs)) >= 10_000 ? "~s" : undefined;
  const options = (): PlotOptions => ({
    height: 380,
    x: { ...X_AXIS, domain, tickFormat, label: "predicted" },
    y: { ...Y_AXIS, domain, tickFormat, label: "actual" },
    opacity: { type: "identity" },
    marks: [
      rect(squares, {
        x1: "x1",
        x2: "x2",
        y1: "y1",
        y2: "y2",
        fill: ACCENT,
        fillOpacity: ({ count }) => 0.08 + 0.72 * Math.sqrt(count / fullest),
        title: ({ count }) => counted(count, "row"),
      }),
      line(domain, { x: (end) => end, y: (end) => end, ...DASHED }),
      line(means, { x: "predicted", y: "actual", stroke: INK, strokeWidth: 1 }),
      dot(means, { x: "predicted", y: "actual", r: 3.5, fill: INK, stroke: PAPER, title: describe }),
    ],
  });
  return (
    <>
      <Chart label={`The mean of each band: ${means.map(describe).join("; ")}`} options={options} />
      <Legend
        items={[
          ["thin", "mean of each band"],
          ["dashed", "a perfect model"],
        ]}
      />
    </>
  );
}

function squaresOf({ from, to, counts }: NonNullable<Fit["density"]>) {
  const edge = (place: number) => from + ((to - from) * place) / counts.length;
  return counts.flatMap((column, x) =>
    column.flatMap((count, y) =>
      count > 0 ? { count, x1: edge(x), x2: edge(x + 1), y1: edge(y), y2: edge(y + 1) } : [],
    ),
  );
}
