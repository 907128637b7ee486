import { UsageError } from "./errors.js";

export const DEFAULT_CONTRACT = "decguard.yaml";

/** A flag's text as a number. The SDK checks its range. */
export function numberFlag(flag: string, text: string): number;
export function numberFlag(flag: string, text: string | undefined): number | undefined;
export function numberFlag(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (text.trim() === "" || !Number.isFinite(Number(text)))
    throw new UsageError(`${flag} takes a number, not "${text}"`);
  return Number(text);
}

export function choiceFlag<Choice extends string>(flag: string, text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === text);
  if (!choice) throw new UsageError(`${flag} takes one of ${choices.join(", ")}, not "${text}"`);
  return choice;
}

export function shardFlag(text: string | undefined): { index: number; count: number } | undefined {
  if (text === undefined) return undefined;
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (!index) throw new UsageError(`--shard takes I/N, such as 2/4, not "${text}"`);
  return { index: Number(index), count: Number(count) };
}

/** A flag that names evidence or gates. If the last one won, what the others name would pass unchecked. */
export function onlyOnce(flag: string, values: readonly string[] | undefined): string | undefined {
  if (new Set(values).size > 1) throw new UsageError(`${flag} takes one value here, and was given ${values?.length}`);
  return values?.[0];
}

export const SAVE_CASES = "Write every case with its answer to this .csv or .jsonl file, wrong answers first";
