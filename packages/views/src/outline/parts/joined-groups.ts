import { listOf, quote } from "@decguard/contracts/internal";

/** A line that says which values were taken for one group, if any were. */
export function joinedFact(
  groups: readonly { key: string; value: string; spellings?: string[] | undefined }[],
): string[] {
  const joined = groups.flatMap(({ key, value, spellings }) =>
    spellings ? `${key}=${value} (${listOf(spellings.map(quote), 4)})` : [],
  );
  return joined.length > 0 ? [`joined as one group: ${listOf([...new Set(joined)], 5)}`] : [];
}
