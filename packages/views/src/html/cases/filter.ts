// What a filter of the cases is, and how a URL holds it. The browser shares this file.
import { holds } from "@decguard/metrics/internal/limit";
import type { Facet, Positions } from "./data.js";

export type Condition = [name: string, value: string];

/** A case passes if, for each name, it meets one of the conditions with that name. */
export type Filter = readonly Condition[];

/** The conditions that are no facets. The two ends make a range of confidence, and the others read a case's text. */
export const AT_LEAST = "confidence_from";
export const BELOW = "confidence_below";
export const SEARCH = "search";
export const ID = "id";

const PREFIX = "#cases?";

export function fragmentOf(filter: Filter): string {
  return `${PREFIX}${new URLSearchParams([...filter])}`;
}

/** Undefined for a fragment that leads elsewhere in the page. */
export function filterIn(fragment: string): Filter | undefined {
  return fragment.startsWith(PREFIX) ? [...new URLSearchParams(fragment.slice(PREFIX.length))] : undefined;
}

export function valuesOf(filter: Filter, name: string): string[] {
  return filter.flatMap(([other, value]) => (other === name ? value : []));
}

export function namesIn(filter: Filter): string[] {
  return [...new Set(filter.map(([name]) => name))];
}

type Test = (positions: Positions, confidence: number | null) => boolean;

/**
 * Tests all that can be told without a case's text. A name or a value that the page does not have matches no case:
 * passing over it would show other cases than the link meant.
 */
export function testOf(filter: Filter, facets: readonly Facet[]): Test {
  const tests = namesIn(filter).flatMap((name): Test | [] => {
    if (name === SEARCH || name === ID) return [];
    const values = valuesOf(filter, name);
    if (name === AT_LEAST || name === BELOW) {
      const ends = values.map(Number).filter(Number.isFinite);
      return (_, confidence) =>
        confidence !== null && ends.some((end) => holds(confidence, ">=", end) === (name === AT_LEAST));
    }
    const place = facets.findIndex((facet) => facet.name === name);
    const wanted = new Set<unknown>(values.map((value) => facets[place]?.values.indexOf(value) ?? -1));
    return (positions) => wanted.has(positions[place]);
  });
  return (positions, confidence) => tests.every((test) => test(positions, confidence));
}
