import { isObject } from "@decguard/contracts/internal";

/** Values that repeat are met early, so no more than this many are remembered. */
const MOST_REMEMBERED = 2000;

const NAMES = ["expected", "selected", "decision", "backend", "provider", "model", "model_version"];

/**
 * Returns a function that makes the rows of a run share what they repeat: metadata, names and the case's id. `JSON.parse`
 * gives each row copies of its own, which take a quarter of its memory or more. Rows that share must not be changed, so
 * this is for a run that is only read, and never handed to a caller.
 */
export function repeatSharer(): (row: unknown) => void {
  const names = new Map<string, unknown>();
  const maps = new Map<string, unknown>();

  function shareIn(part: Record<string, unknown>): void {
    for (const field of NAMES) {
      const name = part[field];
      if (typeof name === "string") part[field] = firstOf(names, name, name);
    }
    if (isObject(part.metadata)) part.metadata = firstOf(maps, JSON.stringify(part.metadata), part.metadata);
  }

  return (row) => {
    if (!isObject(row)) return;
    shareIn(row);
    const answer = row.result ?? row.answer;
    if (!isObject(answer)) return;
    shareIn(answer);
    if (typeof row.case_id === "string" && answer.case_id === row.case_id) answer.case_id = row.case_id;
  };
}

function firstOf(seen: Map<string, unknown>, key: string, value: unknown): unknown {
  const first = seen.get(key);
  if (first === undefined && seen.size < MOST_REMEMBERED) seen.set(key, value);
  return first ?? value;
}
