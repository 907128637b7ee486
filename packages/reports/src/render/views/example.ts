import type { DecisionResult } from "@decguard/backends";
import type { Input } from "@decguard/contracts";
import { listOf } from "@decguard/contracts/internal";
import type { ViewOptions } from "../outline.js";

/** Both sides of a pair. */
export interface Example {
  original_input: Input;
  input: Input;
  labels: readonly string[];
}

/** `billing 0.94 → shipping 0.71` */
export function answerChange(before?: DecisionResult, after?: DecisionResult): string {
  return [before, after]
    .map((side) => (side ? `${side.selected} ${side.confidence.toFixed(2)}` : "no answer"))
    .join(" → ");
}

const WIDTH = 70;
/** Characters kept before the first difference of two long inputs. */
const LEAD = 24;

export function exampleLines(
  name: string,
  { original_input, input, labels }: Example,
  contractLabels: readonly string[],
  { show }: ViewOptions,
): [string, string][] {
  const [before, after] = [show(original_input, Infinity), show(input, Infinity)];
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = before === after || Math.max(before.length, after.length) <= WIDTH ? 0 : Math.max(0, same - LEAD);
  const quotes = typeof input === "string" ? '"' : "";
  const part = (text: string) =>
    quotes + (start > 0 ? "…" : "") + show(text.slice(start).replace(/^[\udc00-\udfff]/, ""), WIDTH) + quotes;

  const lines: [string, string][] = [[name, before === after ? part(before) : `${part(before)}  →  ${part(after)}`]];
  const moved = labels.flatMap((label, position) => (label === contractLabels[position] ? [] : position));
  const among = (all: readonly string[]) =>
    listOf(
      all.filter((_, position) => all.length <= 6 || moved.includes(position)),
      6,
    );
  if (moved.length > 0) lines.push(["labels", `${among(contractLabels)}  →  ${among(labels)}`]);
  return lines;
}
