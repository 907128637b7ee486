import { areaY, dot, line, type PlotOptions, ruleY } from "@observablehq/plot";
import { figure, whole } from "../../src/figures.js";
import type { Trend } from "../../src/render/html/widgets.js";
import { ACCENT, AXIS, Chart, DASHED, Y_AXIS } from "./chart.js";

type Series = Trend["series"][number];
type Point = Series["points"][number];

/** With more windows than this, dots would hide the line. */
const MOST_DOTS = 60;

export function TrendCharts({ series }: Trend) {
  const times = series.flatMap(({ points }) => points.map(({ time }) => time));
  const domain = [Math.min(...times), Math.max(...times)];
  return (
    <div class="multiples">
      {series.map((one) => (
        <TrendChart {...one} domain={domain} />
      ))}
    </div>
  );
}

function TrendChart({ name, points, limit, domain }: Series & { domain: number[] }) {
  const show = name === "records" ? (count = 0) => whole(count) : figure;
  const title = ({ time, value }: Point) =>
    `${new Date(time).toISOString().slice(0, 16).replace("T", " ")}: ${show(value)}`;
  const options = (): PlotOptions => ({
    height: 170,
    marginTop: 12,
    marginBottom: 36,
    x: { ...AXIS, type: "utc", domain, ticks: Math.min(4, points.length - 1) || 1, label: null, inset: 6 },
    y: { ...Y_AXIS, ticks: 3, nice: 3, label: null, ...(name === "records" && { zero: true, tickFormat: "~s" }) },
    marks: [
      areaY(points, {
        x: "time",
        y1: ({ interval, value }: Point) => interval?.[0] ?? value,
        y2: ({ interval, value }: Point) => interval?.[1] ?? value,
        fill: ACCENT,
        fillOpacity: 0.12,
      }),
      ruleY(limit === null ? [] : [limit], DASHED),
      line(points, { x: "time", y: "value", stroke: ACCENT }),
      dot(points.length > MOST_DOTS ? [] : points, { x: "time", y: "value", r: 2.5, fill: ACCENT, title }),
    ],
  });
  const [first, last] = [show(points[0]?.value), show(points.at(-1)?.value)];
  return (
    <figure>
      <figcaption>
        {name} <span>latest {last}</span>
      </figcaption>
      <Chart label={`${name} by window, from ${first} to ${last}`} options={options} />
    </figure>
  );
}
