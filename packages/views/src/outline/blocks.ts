import type { OpenInterval } from "@decguard/metrics/internal";
import { figure, percent, range, whole } from "@decguard/metrics/internal/figures";
import type { Block, FiguresSection, Section, TableSection } from "./outline.js";

export const note = (text: string): Block => ({ kind: "note", text });

type Blocks = (Block | Block[] | false | undefined)[];

/** A section, or none when it would be empty. */
export function section(title: string, ...blocks: Blocks): Section[] {
  const present = blocks.flatMap((block) => block || []);
  return present.length > 0 ? [{ title, blocks: present }] : [];
}

interface TableOf<Item> {
  head: string[];
  items: readonly Item[];
  row(item: Item): string[];
  /** Items beyond this many are only counted. Default all. */
  most?: number;
}

/** A section with a table, which is left out when there is no item, and with what follows the table. */
export function tableSection<Item>(title: string, table: TableOf<Item>, ...after: Blocks): TableSection<Item>[] {
  const items = table.items.slice(0, table.most);
  const rest = table.items.length - items.length;
  const omitted = rest > 0 ? `and ${whole(rest)} more` : undefined;
  const block: Block = { kind: "table", head: table.head, rows: items.map(table.row), omitted };
  return section(title, table.items.length > 0 && block, ...after).map((found) => ({ ...found, items }));
}

export type FigureRow = [name: string, value: number | null, remark?: string];

interface Figures {
  rows: FigureRow[];
  /** By the metric's name. */
  intervals: Partial<Record<string, OpenInterval>>;
  level: number;
}

/** A table of the metrics that have a value. */
export function figuresSection(title: string, { rows, intervals, level }: Figures, ...after: Blocks): FiguresSection[] {
  const intervalName = `${percent(level)} interval`;
  const items = rows
    .filter(([, value]) => value !== null)
    .map(([name, value, remark = ""]) => ({ name, value: figure(value), interval: range(intervals[name]), remark }));
  const sections = tableSection(
    title,
    {
      head: ["metric", "value", intervalName, ""],
      items,
      row: ({ name, value, interval, remark }) => [name, value, interval, remark],
    },
    ...after,
  );
  return sections.map((found) => ({ ...found, intervalName }));
}

export function yaml(lines: string[]): Block {
  return { kind: "code", language: "yaml", text: lines.join("\n") };
}

/** Quoted, unless every reader of YAML takes it for this text. */
export function yamlText(label: string): string {
  const isPlain = /^[a-z][\w-]*$/i.test(label) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(label);
  return isPlain ? label : JSON.stringify(label);
}
