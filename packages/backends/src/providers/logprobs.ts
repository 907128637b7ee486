import { firstOfEach } from "@decguard/metrics/internal";
import { InvalidResponse } from "../errors.js";
import { member } from "./answer-shapes.js";

/** The options are lettered. The API gives log-probabilities for twenty tokens at most, so there are twenty letters. */
export const LETTERS = [..."ABCDEFGHIJKLMNOPQRST"];

/** A probability, or a sum of them, can come out this far above 1 by rounding. */
const ROUNDING = 1e-3;

/** One letter with any space around it. Some servers keep their tokenizer's own marks for a space, line feed or tab. */
const SPELLED_LETTER = /^[\s▁ĠĊĉ]*([A-Za-z])[\s▁ĠĊĉ]*$/;

/** One of the tokens that the model might have answered with. */
interface Candidate {
  token: string;
  probability: number;
  /** The position of the option whose letter it spells. */
  option: number | undefined;
}

/**
 * The candidates in a `top_logprobs` list, for a question with `count` options. Two tokens can have the same text, and
 * then both count. But some servers list the sampled token a second time, which shows when the total passes 1.
 */
export function candidatesIn(entries: readonly unknown[], count: number): Candidate[] {
  const listed = entries.map((entry) => candidateOf(entry, count));
  if (addsUp(listed)) return listed;
  const withoutCopies = firstOfEach(listed, ({ token, probability }) => `${probability} ${token}`);
  return addsUp(withoutCopies) ? withoutCopies : firstOfEach(listed, ({ token }) => token);
}

/** For each of the first `count` letters, the probability that the token spells it. */
export function letterMasses(candidates: readonly Candidate[], count: number): number[] {
  return Array.from({ length: count }, (_, position) => massOf(candidates.filter(({ option }) => option === position)));
}

function candidateOf(entry: unknown, count: number): Candidate {
  const written = member(entry, "token");
  const token = typeof written === "string" ? written : "";
  const logprob = member(entry, "logprob");
  const letter = SPELLED_LETTER.exec(token)?.[1]?.toUpperCase();
  const position = letter === undefined ? -1 : LETTERS.indexOf(letter);
  const option = position >= 0 && position < count ? position : undefined;
  if (typeof logprob === "number" && logprob <= ROUNDING) return { token, option, probability: Math.exp(logprob) };
  // JSON has no -Infinity, and some servers write null for it.
  if (logprob === null || option === undefined) return { token, option, probability: 0 };
  throw new InvalidResponse(`the logprob of ${letter} is not a number of at most 0`);
}

const massOf = (candidates: readonly Candidate[]) => candidates.reduce((sum, { probability }) => sum + probability, 0);

const addsUp = (candidates: readonly Candidate[]) => massOf(candidates) <= 1 + ROUNDING;
