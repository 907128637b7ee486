import { figure, percent } from "@decguard/metrics/internal/figures";
import { dot, type PlotOptions, ruleX, text } from "@observablehq/plot";
import type { Frontier } from "../../src/html/charts/widgets.js";
import { isolated } from "../../src/html/markup/words.js";
import { ACCENT, Chart, INK, PAPER, X_AXIS, Y_AXIS } from "./chart.js";

type Point = Frontier["points"][number];

/** Among more points than this, the beaten ones are named only when they are pointed at. */
const MOST_NAMED = 8;
/** Costs that differ by more than this factor are drawn on a log scale. */
const WIDEST_LINEAR = 30;

export function FrontierChart({ points, quality, hasCosts }: Frontier) {
  const describe = ({ name, value, price }: Point) =>
    `${isolated(name)}: ${quality} ${percent(value)}${hasCosts ? `, ${figure(price)} per 1,000` : ""}`;
  const prices = points.map(({ price }) => price);
  const cheapest = Math.min(...prices);
  const dearest = Math.max(...prices);
  const isLog = cheapest > 0 && dearest > WIDEST_LINEAR * cheapest;
  const middle = isLog ? Math.sqrt(cheapest * dearest) : (cheapest + dearest) / 2;
  const named = points.filter(({ isBeaten }) => !isBeaten || points.length <= MOST_NAMED);
  const place = { x: "price", y: "value" } as const;
  const label = {
    ...place,
    text: ({ name }: Point) => isolated(name),
    dy: -10,
    fill: INK,
    stroke: PAPER,
    fontWeight: 600,
  } as const;
  const options = (): PlotOptions => ({
    height: 340,
    x: hasCosts
      ? { ...X_AXIS, inset: 20, type: isLog ? "log" : "linear", zero: !isLog, label: "cost per 1,000 cases" }
      : { ...X_AXIS, inset: 20, ticks: prices, tickFormat: "d", label: "order of price" },
    y: { ...Y_AXIS, nice: 5, insetBottom: 16, tickFormat: percent, label: quality },
    marks: [
      ruleX(
        points.flatMap(({ price, interval }) => (interval ? { price, low: interval[0], high: interval[1] } : [])),
        { x: "price", y1: "low", y2: "high", stroke: ACCENT, strokeOpacity: 0.4, strokeWidth: 2 },
      ),
      dot(points, {
        ...place,
        r: 5,
        stroke: ACCENT,
        strokeWidth: 2,
        fill: ({ isBeaten }: Point) => (isBeaten ? PAPER : ACCENT),
        title: describe,
      }),
      text(
        named.filter(({ price }) => price <= middle),
        { ...label, textAnchor: "start", dx: 8 },
      ),
      text(
        named.filter(({ price }) => price > middle),
        // These stand below their dots, so that they cannot run into a name that comes from the left.
        { ...label, textAnchor: "end", dx: -8, dy: 10 },
      ),
    ],
  });
  return <Chart label={points.map(describe).join(". ")} options={options} />;
}
