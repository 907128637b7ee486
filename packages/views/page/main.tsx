import { render } from "preact";
import type { Widget } from "../src/html/charts/widgets.js";
import { CaseTable } from "./cases/case-table.js";
import { BoundChart } from "./charts/bound.js";
import { FitChart } from "./charts/fit.js";
import { FrontierChart } from "./charts/frontier.js";
import { HistogramChart } from "./charts/histogram.js";
import { LorenzChart } from "./charts/lorenz.js";
import { ReliabilityChart } from "./charts/reliability.js";
import { RiskChart } from "./charts/risk.js";
import { TrendCharts } from "./charts/trend.js";
import { addCopyButton } from "./copy.js";
import { addUnfolding } from "./folds.js";
import { enhanceFrame } from "./frame.js";

function Drawn({ widget }: { widget: Widget }) {
  switch (widget.kind) {
    case "reliability":
      return <ReliabilityChart {...widget} />;
    case "risk":
      return <RiskChart {...widget} />;
    case "bound":
      return <BoundChart {...widget} />;
    case "frontier":
      return <FrontierChart {...widget} />;
    case "histogram":
      return <HistogramChart {...widget} />;
    case "fit":
      return <FitChart {...widget} />;
    case "lorenz":
      return <LorenzChart {...widget} />;
    case "trend":
      return <TrendCharts {...widget} />;
  }
}

enhanceFrame();
for (const data of document.querySelectorAll(".widget > script")) {
  const content = JSON.parse(data.textContent);
  const isCases = data.parentElement?.dataset.widget === "cases";
  const place = document.createElement("div");
  data.after(place);
  render(isCases ? <CaseTable cases={content} /> : <Drawn widget={content} />, place);
}

for (const list of document.querySelectorAll<HTMLElement>(".folds")) addUnfolding(list);
for (const lines of document.querySelectorAll("pre")) addCopyButton(lines);
