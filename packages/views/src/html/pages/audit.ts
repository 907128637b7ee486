import type { AuditReport } from "@decguard/judge/internal";
import { figure, signed } from "@decguard/metrics/internal/figures";
import type { auditOutline } from "../../outline/kinds/audit.js";
import { bandsSection, fitSection, lorenzSection, reliabilitySection } from "../charts/audit.js";
import { comparisonSections } from "../charts/fairness.js";
import type { Layout, PageSection, SectionsOf } from "../page.js";
import { asHalf } from "../sections/arrange.js";

type Sections = SectionsOf<typeof auditOutline>;

export function auditPage({ findings, labels }: AuditReport, { scores, checks, groups }: Sections): Layout<Sections> {
  return {
    title: "Audit",
    sections: {
      scores: scores.map(scoreTiles),
      checks,
      reliability: reliabilitySection(findings),
      fit: fitSection(findings),
      lorenz: lorenzSection(findings),
      bands: bandsSection(findings),
      comparisons: comparisonSections(findings, labels),
      groups: groups.map(asHalf),
    },
  };
}

function scoreTiles({ title, items }: Sections["scores"][number]): PageSection {
  const tiles = items.map(({ name, value, before }) => ({
    name,
    value: figure(value),
    remarks: typeof before === "number" ? [`champion ${figure(before)}`, `change ${signed(value - before)}`] : [],
  }));
  return { title, blocks: [{ kind: "tiles", tiles }] };
}
