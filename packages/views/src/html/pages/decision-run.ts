import type { runOutline } from "../../outline/kinds/decision-run.js";
import type { Layout, SectionsOf } from "../page.js";
import { plotted } from "../sections/arrange.js";

type Sections = SectionsOf<typeof runOutline>;

export function runPage(sections: Sections): Layout<Sections> {
  const answer = sections.answer.map((section) =>
    plotted(section, "The probability of each label.", ({ p }) => ({ value: p }), { shape: "bar", domain: [0, 1] }),
  );
  return { title: "Decision", sections: { answer } };
}
