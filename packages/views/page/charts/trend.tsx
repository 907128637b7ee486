import { figure, whole } from "@decguard/metrics/internal/figures";
import { areaY, dot, line, type PlotOptions, ruleX, ruleY } from "@observablehq/plot";
import { useState } from "preact/hooks";
import type { Trend } from "../../src/html/charts/widgets.js";
import { ACCENT, AXIS, Chart, DASHED, INK, PAPER, Y_AXIS } from "./chart.js";

type Series = Trend["series"][number];
type Point = Series["points"][number] & Trend["windows"][number];

/** With more windows than this, dots would hide the line. */
const MOST_DOTS = 60;

export function TrendCharts({ windows, series }: Trend) {
  const [chosen, choose] = useState(windows.length - 1);
  return (
    <>
      <label class="slider dates">
        <span>Figures of</span>
        <input
          type="range"
          max={windows.length - 1}
          value={chosen}
          aria-valuetext={windows[chosen]?.name}
          onInput={(event) => choose(event.currentTarget.valueAsNumber)}
        />
        <b>{windows[chosen]?.name}</b>
      </label>
      <div class="multiples">
        {series.map((one) => (
          <TrendChart {...one} windows={windows} chosen={chosen} />
        ))}
      </div>
    </>
  );
}

function TrendChart({
  name,
  limit,
  changes,
  windows,
  chosen,
  ...series
}: Series & Pick<Trend, "windows"> & { chosen: number }) {
  const points = windows.map((window, at): Point => ({ ...window, value: null, interval: null, ...series.points[at] }));
  const show = (value: number | null = null) => (name === "records" ? whole(value ?? 0) : figure(value));
  const title = (point: Point) => `${point.name}: ${show(point.value)}`;
  // A value between two gaps has no line, so it always needs its dot.
  const hasValue = (at: number) => typeof points[at]?.value === "number";
  const dotted = points.filter((_, at) => points.length <= MOST_DOTS || !(hasValue(at - 1) || hasValue(at + 1)));
  const here = points.slice(chosen, chosen + 1);
  const ends = points.filter((_, at) => at === 0 || at === points.length - 1);
  const options = (): PlotOptions => ({
    height: 170,
    marginTop: 12,
    marginBottom: 36,
    x: {
      ...AXIS,
      type: "utc",
      domain: ends.map(({ time }) => time),
      ticks: Math.min(4, points.length - 1),
      label: null,
      inset: 6,
    },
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
      ruleX(here, { x: "time", strokeOpacity: 0.4 }),
      line(points, { x: "time", y: "value", stroke: ACCENT }),
      dot(dotted, { x: "time", y: "value", r: 2.5, fill: ACCENT, title }),
      dot(here, { x: "time", y: "value", r: 4.5, fill: ACCENT, stroke: PAPER }),
      dot(changes, { x: (time) => time, frameAnchor: "bottom", dy: -4, symbol: "triangle", fill: INK, clip: "frame" }),
    ],
  });
  return (
    <figure>
      <figcaption>
        {name} <span>{show(points[chosen]?.value)}</span>
      </figcaption>
      <Chart label={`${name}, from ${ends.map(title).join(" to ")}`} options={options} />
    </figure>
  );
}
