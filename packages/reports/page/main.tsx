import { render } from "preact";
import type { Widget } from "../src/render/html/widgets.js";
import { CaseTable } from "./case-table.js";
import { BoundChart } from "./charts/bound.js";
import { FrontierChart } from "./charts/frontier.js";
import { HistogramChart } from "./charts/histogram.js";
import { ReliabilityChart } from "./charts/reliability.js";
import { RiskChart } from "./charts/risk.js";
import { TrendCharts } from "./charts/trend.js";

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
    case "trend":
      return <TrendCharts {...widget} />;
    case "cases":
      return <CaseTable {...widget} />;
  }
}

for (const data of document.querySelectorAll(".widget > script")) {
  const widget: Widget = JSON.parse(data.textContent);
  const place = document.createElement("div");
  data.after(place);
  render(<Drawn widget={widget} />, place);
}
