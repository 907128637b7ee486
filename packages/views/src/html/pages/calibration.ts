import { itemAt } from "@decguard/contracts/internal";
import type { CalibrationFigures, CalibrationReport } from "@decguard/judge/internal";
import type { calibrationOutline } from "../../outline/kinds/calibration.js";
import { reliabilitySections } from "../charts/calibration.js";
import type { Layout, SectionsOf } from "../page.js";

type Sections = SectionsOf<typeof calibrationOutline>;

export function calibrationPage(report: CalibrationReport, sections: Sections): Layout<Sections> {
  const chartsOf = (calibration: CalibrationFigures, when: string) =>
    reliabilitySections({ contract: report.source.contract, evaluation: report, metrics: { calibration } }).map(
      (chart) => ({ ...chart, title: `${chart.title}, ${when}` }),
    );
  const after = chartsOf(report.after, "after");
  // Each chart stands beside its counterpart.
  const charts = chartsOf(report.before, "before").flatMap((chart, position) => [chart, itemAt(after, position)]);
  return { title: "Calibration", sections: { snippet: sections.snippet, figures: sections.figures, charts } };
}
