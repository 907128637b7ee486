import { printable, shorten } from "../inert.js";
import { maskingFor } from "../mask.js";
import type { Shown } from "../view.js";
import type { CheckRow, Page, PageSection, PlacedSection } from "./page.js";
import * as pages from "./pages/index.js";
import { checkRows } from "./sections/checklist.js";
import { findingsSection, recordSection } from "./sections/record.js";

/** A page folds its tables, so they can be long. Only a table of more rows than this is cut, and then says so. */
const ROWS = 20_000;
const EXAMPLES = 25;
const MOST_COLUMNS_IN_HALF = 6;
const INPUT_WIDTH = 200;
const LONGEST_TEXT = 1500;

type Named = PageSection & Pick<PlacedSection, "id">;

export function pageOf({ document, view, path }: Shown): Page {
  const options = { path, rows: ROWS, examples: EXAMPLES, ...maskingFor(document, INPUT_WIDTH) };
  const outline = view.outline(document, options);
  const layout = view.page(pages, document, outline.sections, options);
  const { why, sources, scope, ...briefing } = view.briefing(document);
  const { checks: place = [], ...others } = layout.sections;
  const sections = placed({
    // The checks stand where the layout has some, and otherwise at its end.
    ...(place.length > 0 ? layout.sections : others),
    checks: [{ title: "Checks", blocks: document.checks.length > 0 ? [{ kind: "checks", checks: [] }] : [] }],
    findings: findingsSection(scope.findings ?? [], options),
    record: [recordSection(document, sources)],
  });
  const rows = checkRows(document.checks, scope, { sections, casesBehind: layout.casesBehind });
  const page: Page = {
    ...outline,
    ...briefing,
    why: why.map(({ text, check }) => ({ text, evidence: check && rows.get(check)?.evidence[0] })),
    use: scope.use,
    title: layout.title,
    stamp: `${document.created_at.slice(0, 16).replace("T", " ")} UTC · version ${document.decguard_version}`,
    sections: pairedUp(sections.map((section) => withChecks(section, [...rows.values()]))),
  };
  return cleanStrings(page, (text) => shorten(printable(options.show(text, LONGEST_TEXT)), LONGEST_TEXT));
}

/** The sections that have something to show, in a row, each with an id. */
function placed(named: Record<string, PageSection[]>): Named[] {
  return Object.entries(named).flatMap(([name, sections]) =>
    sections
      .filter(({ blocks }) => blocks.length > 0)
      .map((section, index) => ({ ...section, id: index === 0 ? name : `${name}-${index + 1}` })),
  );
}

function withChecks(section: Named, rows: CheckRow[]): PlacedSection {
  const blocks = section.blocks.map((block) =>
    block.kind === "checks" ? { kind: "checklist" as const, rows } : block,
  );
  return { ...section, blocks };
}

const fitsHalf = (section: PlacedSection | undefined) =>
  section?.half && section.blocks.every((block) => block.kind !== "table" || block.head.length <= MOST_COLUMNS_IN_HALF);

/** A half takes the whole line if it has a wide table, or no other half beside it. */
function pairedUp(sections: PlacedSection[]): PlacedSection[] {
  let open = false;
  return sections.map((section, index) => {
    const { id, title, lead, blocks } = section;
    const half = Boolean(fitsHalf(section) && (open || fitsHalf(sections[index + 1])));
    open = half && !open;
    return { id, title, lead, blocks, half };
  });
}

/** Every string of the page passes here. */
function cleanStrings(page: Page, clean: (text: string) => string): Page {
  function cleanMember(this: { kind?: unknown }, _key: string, value: unknown): unknown {
    if (typeof value !== "string") return value;
    // The table of cases masks its own text and keeps it whole, and a link must name its values as the table does.
    if (this.kind === "cases" || this.kind === "link") return value;
    // Code is there to be pasted, so it keeps its lines, and all of them.
    return this.kind === "code" ? value.split("\n").map(clean).join("\n") : clean(value);
  }
  return JSON.parse(JSON.stringify(page, cleanMember));
}
