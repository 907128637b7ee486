import type { Outline, Section } from "../outline.js";
import type { Mark, PageBlock, PageContent, PageSection, RowPlot } from "./page.js";
import type { Widget } from "./widgets.js";

/** Takes the outline's sections with such a title, to place, redraw or replace them. */
export type Take = (title: RegExp) => Section[];

/** The checks, what `place` gives, and then the sections that it did not take: a page says all that its outline does. */
export function arrange(title: string, outline: Outline, place: (take: Take) => PageSection[]): PageContent {
  const left = new Set(outline.sections);
  const take: Take = (pattern) => [...left].filter((section) => pattern.test(section.title) && left.delete(section));
  const placed = [...take(/^Checks$/), ...place(take)];
  const sections: PageSection[] = [...placed, ...left].filter(({ blocks }) => blocks.length > 0);
  return { ...outline, title, sections: pairedUp(sections) };
}

/** A half with no other half beside it takes the whole line. */
function pairedUp(sections: PageSection[]): PageSection[] {
  let open = false;
  return sections.map((section, index) => {
    const half = Boolean(section.half && (open || sections[index + 1]?.half));
    open = half && !open;
    return { ...section, half };
  });
}

export const drawn = (widget: Widget): PageBlock => ({ kind: "widget", widget });

/** For a table of name, value, interval and remark. */
export function asTiles({ title, blocks }: Section): PageSection {
  const tile = ([name = "", value = "", ...remarks]: string[]) => ({ name, value, remarks: remarks.filter(Boolean) });
  const level = blocks.find((block) => block.kind === "table")?.head[2];
  return {
    title,
    lead: `Each with its ${level}.`,
    blocks: blocks.map((block) => (block.kind === "table" ? { kind: "tiles", tiles: block.rows.map(tile) } : block)),
  };
}

/** Draws beside each row the mark that its first cell names. */
export function plotted(
  { title, blocks }: Section,
  lead: string,
  marks: ReadonlyMap<string, Mark | null>,
  style: Omit<RowPlot, "marks"> = { shape: "dot" },
): PageSection {
  const plot = (rows: string[][]) => ({ ...style, marks: rows.map(([name = ""]) => marks.get(name) ?? null) });
  return {
    title,
    lead,
    blocks: blocks.map((block) => (block.kind === "table" ? { ...block, plot: plot(block.rows) } : block)),
  };
}

export function markOf(value: number | null, interval: Mark["interval"], reference?: number | null): Mark | null {
  return value === null ? null : { value, interval, reference };
}
