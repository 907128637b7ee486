import { cutFigure, percent } from "@decguard/metrics/internal/figures";
import { dot, line, type PlotOptions, ruleX, ruleY, text } from "@observablehq/plot";
import type { Bound } from "../../src/html/charts/widgets.js";
import { ACCENT, Chart, DASHED, INK, Legend, PAPER, X_AXIS, Y_AXIS } from "./chart.js";

type Point = Bound["points"][number];

const ERROR_WORDS = { threshold: "confidence", takes: "accepts", error: "wrong", axis: "wrong among accepted" };
const RECALL_WORDS = { threshold: "probability", takes: "takes", error: "missed", axis: "missed of the label's cases" };

export function BoundChart({ points, target, chosen, forRecall }: Bound) {
  const words = forRecall ? RECALL_WORDS : ERROR_WORDS;
  const name = ({ threshold }: Point) => `${words.threshold} ${cutFigure(threshold, forRecall ? "down" : "up")}`;
  const describe = (point: Point) =>
    `${name(point)} ${words.takes} ${percent(point.coverage)}: ${percent(point.error)} ${words.error}, at most ${percent(point.bound)}`;
  const here = points.filter(({ threshold }) => threshold === chosen);
  // The bound on a handful of answers is near 100%, which would flatten the part that matters.
  const heights = points.filter(({ coverage }) => coverage >= 0.25).map(({ bound }) => bound);
  const top = Math.min(1, 1.25 * Math.max(target, ...heights, ...here.map(({ bound }) => bound)));
  const leftward = here.some(({ coverage }) => coverage > 0.4);
  const curve = { x: "coverage", clip: "frame" } as const;
  const options = (): PlotOptions => ({
    height: 340,
    x: { ...X_AXIS, domain: [0, 1], tickFormat: percent, label: "coverage" },
    y: { ...Y_AXIS, domain: [0, top], nice: 5, tickFormat: percent, label: words.axis },
    marks: [
      ruleY([0], { strokeOpacity: 0.4 }),
      ruleY([target], DASHED),
      line(points, { ...curve, y: "error", stroke: INK, strokeWidth: 1 }),
      line(points, { ...curve, y: "bound", stroke: ACCENT, strokeWidth: 2.5 }),
      dot(points, { ...curve, y: "bound", r: 6, fill: "transparent", title: describe }),
      ruleX(here, { x: "coverage", y: "bound", stroke: ACCENT, strokeOpacity: 0.4 }),
      dot(here, { x: "coverage", y: "bound", r: 6, fill: ACCENT, stroke: PAPER, strokeWidth: 2, title: describe }),
      text(here, {
        x: "coverage",
        y: "bound",
        text: name,
        textAnchor: leftward ? "end" : "start",
        dx: leftward ? -8 : 8,
        dy: 18,
        fill: INK,
        stroke: PAPER,
        fontWeight: 600,
      }),
    ],
  });
  return (
    <>
      <Chart label={`Error against coverage. ${here.map(describe).join("")}`} options={options} />
      <Legend
        items={[
          ["line", "upper bound"],
          ["thin", "error in these cases"],
          ["dashed", `target, ${percent(target)}`],
        ]}
      />
    </>
  );
}
