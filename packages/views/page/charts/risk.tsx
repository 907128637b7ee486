import { figure, percent, whole } from "@decguard/metrics/internal/figures";
import { areaY, dot, line, type PlotOptions, ruleX, ruleY } from "@observablehq/plot";
import { useState } from "preact/hooks";
import { AT_LEAST, type Filter, fragmentOf } from "../../src/html/cases/filter.js";
import type { Risk, RiskPoint } from "../../src/html/charts/widgets.js";
import { ACCENT, Chart, DASHED, PAPER, X_AXIS, Y_AXIS } from "./chart.js";

export function RiskChart({ decided, points, step, start }: Risk) {
  const [threshold, setThreshold] = useState(start);
  const at = points.find((point) => point.threshold >= threshold - 1e-9) ?? { accepted: 0, scored: 0, wrong: 0 };
  const curve = points.filter(({ scored }) => scored > 0);
  const position = {
    x: ({ accepted }: RiskPoint) => accepted / decided,
    y: ({ wrong, scored }: RiskPoint) => wrong / scored,
  };
  const accepted: Filter = [[AT_LEAST, String("threshold" in at ? at.threshold : threshold)]];
  const link = (filter: Filter, count: number) =>
    count > 0 ? (
      <a class="to-cases" href={fragmentOf(filter)}>
        {whole(count)}
      </a>
    ) : (
      "0"
    );
  const here = at.scored > 0 ? [at] : [];
  const options = (): PlotOptions => ({
    height: 280,
    x: { ...X_AXIS, domain: [0, 1], tickFormat: percent, label: "coverage" },
    y: {
      ...Y_AXIS,
      domain: [0, Math.max(0.01, ...curve.map(position.y))],
      nice: 5,
      tickFormat: percent,
      label: "wrong among accepted",
    },
    marks: [
      areaY(curve, { x: position.x, y1: 0, y2: position.y, fill: ACCENT, fillOpacity: 0.08 }),
      ruleY([0], { strokeOpacity: 0.4 }),
      line(curve, { ...position, stroke: ACCENT, strokeWidth: 2 }),
      ruleX(here, { x: position.x, ...DASHED }),
      dot(here, { ...position, r: 6, fill: ACCENT, stroke: PAPER, strokeWidth: 2 }),
    ],
  });
  return (
    <>
      <Chart label="The share of accepted answers that are wrong, against coverage" options={options} />
      <label class="slider">
        <span>Accept at confidence</span>
        <input
          type="range"
          min={points[0]?.threshold}
          max={1}
          step={step}
          value={threshold}
          onInput={(event) => setThreshold(event.currentTarget.valueAsNumber)}
        />
        <b>{threshold}</b>
      </label>
      <dl class="tiles readout" aria-live="polite">
        <div>
          <dt>coverage</dt>
          <dd class="value">{figure(at.accepted / decided)}</dd>
          <dd>
            {link(accepted, at.accepted)}
            {` of ${whole(decided)} accepted`}
          </dd>
        </div>
        <div>
          <dt>selective_accuracy</dt>
          <dd class="value">{figure(at.scored > 0 ? (at.scored - at.wrong) / at.scored : null)}</dd>
          <dd>
            {link([["outcome", "wrong"], ...accepted], at.wrong)}
            {` of ${whole(at.scored)} wrong`}
          </dd>
        </div>
      </dl>
    </>
  );
}
