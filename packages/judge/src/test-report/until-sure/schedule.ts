import { sha256 } from "@decguard/contracts/internal";

const FIRST_LOOK = 50;
const GROWTH = 1.5;

/** The numbers of cases at which a run of `total` cases may stop early. They depend on no answer. */
export function looksBefore(total: number): number[] {
  const looks: number[] = [];
  for (let asked = FIRST_LOOK; asked < total; asked = Math.ceil(asked * GROWTH)) looks.push(asked);
  return looks;
}

/**
 * The cases in the order in which they are asked. A case's place comes from its id and the seed, so the file's order
 * does not matter, and a dataset that gains a case still begins with the cases that a cache holds.
 */
export function askingOrder<Item extends { id: string }>(cases: readonly Item[], seed: number): Item[] {
  // The first word keeps this order apart from the one that a sample is drawn by.
  const ranked = cases.map((item) => ({ item, rank: sha256(JSON.stringify(["until-sure", seed, item.id])) }));
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ item }) => item);
}
