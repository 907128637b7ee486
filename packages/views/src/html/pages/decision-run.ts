import type { runView } from "../../outlines/decision-run.js";
import { plotted } from "../arrange.js";
import type { Layout, SectionsOf } from "../page.js";

type Sections = SectionsOf<typeof runView>;

export function runPage(sections: Sections): Layout<Sections> {
  const answer = sections.answer.map((section) =>
    plotted(section, "The probability of each label.", ({ p }) => ({ value: p }), { shape: "bar", domain: [0, 1] }),
  );
  return { title: "Decision", sections: { answer } };
}
