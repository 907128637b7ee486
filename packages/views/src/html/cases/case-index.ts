import { maskPersonalData, maskValueOf } from "@decguard/audit/internal";
import { itemAt } from "@decguard/contracts/internal";
import { counted } from "@decguard/metrics/internal/figures";
import { printable } from "../../inert.js";
import type { CaseLink } from "../page.js";
import type { Facet, Positions } from "./data.js";
import { type Filter, fragmentOf, namesIn, testOf, valuesOf } from "./filter.js";

export interface FacetOf<Case> extends Omit<Facet, "values"> {
  /** Every value, as the document writes it. */
  values: readonly string[];
  /** It must give a case the value under which the page's figures count it. */
  read(item: Case): string | null | undefined;
}

export interface Indexed<Case> {
  item: Case;
  positions: Positions;
  confidence: number | null;
}

/** Returns a function that shows each text in a way of its own. Those that would look alike are numbered. */
export function distinctly(show: (text: string) => string): (text: string) => string {
  const shownAs = new Map<string, string>();
  const taken = new Set<string>();
  const copies = new Map<string, number>();
  return (text) => {
    const known = shownAs.get(text);
    if (known !== undefined) return known;
    const plain = show(text);
    let name = plain;
    while (taken.has(name)) {
      copies.set(plain, (copies.get(plain) ?? 1) + 1);
      name = `${plain} (${copies.get(plain)})`;
    }
    taken.add(name);
    shownAs.set(text, name);
    return name;
  };
}

interface Entry<Case> {
  facet: Facet;
  /** By a value as the document writes it: what the page calls it, and its cases. */
  values: Map<string, { position: number; cases: Indexed<Case>[] }>;
}

/** Places each case in each facet, and makes the links to them. Its filters name values as the document does. */
export class CaseIndex<Case> {
  readonly facets: Facet[];
  readonly cases: Indexed<Case>[];
  readonly #entries = new Map<string, Entry<Case>>();

  constructor(
    items: readonly Case[],
    { facets, confidenceOf }: { facets: readonly FacetOf<Case>[]; confidenceOf(item: Case): number | null },
    isMasked: boolean,
  ) {
    const show = (text: string) => printable(isMasked ? maskPersonalData(text) : text);
    const showName = distinctly(show);
    this.cases = items.map((item) => ({ item, positions: [], confidence: confidenceOf(item) }));
    for (const { name, title, values: all, read, captions, isQuiet } of facets) {
      const values: Entry<Case>["values"] = new Map(all.map((value, position) => [value, { position, cases: [] }]));
      for (const indexed of this.cases) {
        const value = read(indexed.item) ?? undefined;
        const found = value === undefined ? undefined : values.get(value);
        indexed.positions.push(found?.position ?? null);
        found?.cases.push(indexed);
      }
      const showValue = distinctly((value) => printable(isMasked ? maskValueOf(title, value) : value));
      const facet = { name: showName(name), title: show(title), values: all.map(showValue), captions, isQuiet };
      this.#entries.set(name, { facet, values });
    }
    this.facets = [...this.#entries.values()].map(({ facet }) => facet);
  }

  count(filter: Filter): number {
    const passes = testOf(this.#asShown(filter), this.facets);
    const candidates = namesIn(filter).flatMap((name) => {
      const entry = this.#entries.get(name);
      return entry ? [valuesOf(filter, name).map((value) => entry.values.get(value)?.cases ?? [])] : [];
    });
    // A page has a link for each segment and confusion, so each reads only the cases of its narrowest condition.
    const sizeOf = (lists: unknown[][]) => lists.reduce((size, { length }) => size + length, 0);
    const [narrowest = [this.cases]] = candidates.sort((a, b) => sizeOf(a) - sizeOf(b));
    return sizeOf(narrowest.map((cases) => cases.filter(({ positions, confidence }) => passes(positions, confidence))));
  }

  /** Undefined when no case passes. `noun` is what one of them is called. */
  link(filter: Filter, noun = "case"): CaseLink | undefined {
    const count = this.count(filter);
    if (count === 0) return undefined;
    return { kind: "link", href: fragmentOf(this.#asShown(filter)), text: counted(count, noun) };
  }

  #asShown(filter: Filter): Filter {
    return filter.map(([name, value]) => {
      const entry = this.#entries.get(name);
      const found = entry?.values.get(value);
      return entry && found ? [entry.facet.name, itemAt(entry.facet.values, found.position)] : [name, value];
    });
  }
}

/** The name of a segment key's facet. The prefix keeps it apart from the page's own. */
const segmentFacetName = (key: string) => `segment.${key}`;

export interface Segment {
  key: string;
  value: string;
}

export const inSegment = ({ key, value }: Segment): Filter => [[segmentFacetName(key), value]];

/** A facet for each key of `segments`. */
export function segmentFacets<Case>(
  segments: readonly Segment[],
  read: (item: Case, key: string) => string | undefined,
): FacetOf<Case>[] {
  return [...new Set(segments.map(({ key }) => key))].map((key) => ({
    name: segmentFacetName(key),
    title: key,
    values: segments.flatMap((segment) => (segment.key === key ? segment.value : [])),
    read: (item) => read(item, key),
  }));
}
