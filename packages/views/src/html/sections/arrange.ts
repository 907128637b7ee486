import { itemAt } from "@decguard/contracts/internal";
import type { FiguresSection, Section } from "../../outline/outline.js";
import type { Widget } from "../charts/widgets.js";
import type { CaseLink, Mark, PageBlock, PageSection, RowPlot, Table, Tone } from "../page.js";

/** A section whose table has a row for each of `items`. */
type Listing<Item> = PageSection & { items: readonly Item[] };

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

export function withTileLinks(section: PageSection, linkFor: (metric: string) => CaseLink | undefined): PageSection {
  const blocks = section.blocks.map((block): PageBlock => {
    if (block.kind !== "tiles") return block;
    return { ...block, tiles: block.tiles.map((tile) => ({ ...tile, cases: linkFor(tile.name) })) };
  });
  return { ...section, blocks };
}

/** The section with a change to its table. */
export function withTable<Whole extends PageSection>(section: Whole, change: (table: Table) => Partial<Table>): Whole {
  const blocks = section.blocks.map((block) => (block.kind === "table" ? { ...block, ...change(block) } : block));
  return { ...section, blocks };
}

/** Makes links of cells. `linksFor` gives those of one row by the name of their column. */
export function linked<Item>(
  section: Listing<Item>,
  linksFor: (item: Item) => Partial<Record<string, CaseLink>>,
): Listing<Item> {
  return withTable(section, () => ({ links: section.items.map(linksFor) }));
}

/** Adds a column to the section's table, after the one that is named `after`. */
export function withColumn<Item>(
  section: Listing<Item>,
  { name, after }: { name: string; after: string },
  cellFor: (item: Item) => string,
): Listing<Item> {
  return withTable(section, ({ head, rows }) => {
    const place = head.indexOf(after) + 1;
    return {
      head: head.toSpliced(place, 0, name),
      rows: rows.map((cells, row) => cells.toSpliced(place, 0, cellFor(itemAt(section.items, row)))),
    };
  });
}

/** Moves the rows that fail or warn to the top, and says which they are in a last column. Link and plot afterwards. */
export function failingFirst<Item>(section: Listing<Item>, toneOf: (item: Item) => Tone | undefined): Listing<Item> {
  const judged = section.items.map((item, row) => ({ item, row, tone: toneOf(item) ?? null }));
  const broken = ["fail", "warn"].flatMap((wanted) => judged.filter(({ tone }) => tone === wanted));
  if (broken.length === 0) return section;
  const ordered = [...new Set([...broken, ...judged])];
  return withTable({ ...section, items: ordered.map(({ item }) => item) }, ({ head, rows }) => ({
    head: [...head, ""],
    rows: ordered.map(({ row, tone }) => [...itemAt(rows, row), tone?.toUpperCase() ?? ""]),
    tones: ordered.map(({ tone }) => tone),
  }));
}

/** Draws a mark beside each row of the section's table. */
export function plotted<Item>(
  section: Listing<Item>,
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
