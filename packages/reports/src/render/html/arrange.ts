import type { FiguresSection, Section, TableSection } from "../outline.js";
import type { Mark, PageBlock, PageSection, RowPlot, Table } from "./page.js";
import type { Widget } from "./widgets.js";

export const drawn = (widget: Widget): PageBlock => ({ kind: "widget", widget });

export const asHalf = ({ title, blocks }: Section): PageSection => ({ title, blocks, half: true });

export function asTiles({ title, blocks, items, intervalName }: FiguresSection): PageSection {
  const tiles = items.map(({ name, value, interval, remark }) => ({
    name,
    value,
    remarks: [interval, remark].filter(Boolean),
  }));
  return {
    title,
    lead: `Each with its ${intervalName}.`,
    blocks: blocks.map((block) => (block.kind === "table" ? { kind: "tiles", tiles } : block)),
  };
}

/** The section with a change to its table. */
export function withTable<Whole extends PageSection>(section: Whole, change: (table: Table) => Partial<Table>): Whole {
  const blocks = section.blocks.map((block) => (block.kind === "table" ? { ...block, ...change(block) } : block));
  return { ...section, blocks };
}

/** Draws a mark beside each row of the section's table. */
export function plotted<Item>(
  section: TableSection<Item>,
  lead: string,
  markFor: (item: Item) => Mark | null,
  style: Omit<RowPlot, "marks"> = { shape: "dot" },
): PageSection {
  const plot = { ...style, marks: section.items.map(markFor) };
  return { ...withTable(section, () => ({ plot })), lead };
}

export function markOf(value: number | null, interval: Mark["interval"], reference?: number | null): Mark | null {
  return value === null ? null : { value, interval, reference };
}
