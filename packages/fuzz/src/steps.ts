import type { Question } from "@decguard/backends/internal";
import type { Input } from "@decguard/contracts";
import { isObject, itemAt } from "@decguard/contracts/internal";
import { textOf, withFields, withText } from "./fields.js";
import type { Step, StepOf } from "./schema/step.js";
import { RECASE } from "./text/letter-case.js";

/** What steps need to know of the contract. */
export interface Frame {
  labels: readonly string[];
  textField: string | undefined;
}

/** A question without the id of its case. */
export type Request = Omit<Question, "caseId">;

export function stepOf<Op extends Step["op"]>(steps: readonly Step[], op: Op): StepOf<Op> | undefined {
  return steps.find((step): step is StepOf<Op> => step.op === op);
}

/** The request that `steps` make of an input. Generating, shrinking, verifying and replaying all go through here. */
export function applySteps(input: Input, steps: readonly Step[], { labels, textField }: Frame): Request {
  const request: Request = { input };
  const text = textOf(input, textField);
  const changed = text === undefined ? text : changeText(text, steps);
  if (changed !== undefined && changed !== text) request.input = withText(input, textField, changed);
  const sets = steps.filter((step) => step.op === "set");
  request.input = withFields(request.input, sets);

  let names: Map<string, string> | undefined;
  for (const step of steps) {
    if (step.op === "order_keys") request.input = orderKeys(request.input, step.keys);
    else if (step.op === "rename") names = (names ?? new Map()).set(step.label, step.to);
    else if (step.op === "repeat") request.repeat = step.number;
  }
  const order = stepOf(steps, "order_labels");
  if (order || names) {
    const positions = order?.positions ?? [...labels.keys()];
    const shown = positions.map((position) => itemAt(labels, position)).map((label) => names?.get(label) ?? label);
    request.shown = { labels: shown, positions };
  }
  return request;
}

/** Equal for requests that a backend cannot tell apart. */
export function requestKey({ input, shown, repeat = 0 }: Request, { labels }: Frame): string {
  const asWritten = shown?.labels.every((label, index) => label === labels[index] && shown.positions[index] === index);
  const head = asWritten === false ? JSON.stringify(shown) : "";
  return `${repeat}${head}:${typeof input === "string" ? input : JSON.stringify(input)}`;
}

function changeText(text: string, steps: readonly Step[]): string {
  let written = "";
  let read = 0;
  for (const step of steps) {
    if (step.op === "recase") return RECASE[step.style](text);
    if (step.op === "paraphrase") return step.text;
    if (step.op !== "edit" && step.op !== "insert") continue;
    written += text.slice(read, step.at);
    read = step.op === "edit" ? step.at + step.from.length : step.at;
    if (step.op === "edit") written += step.to;
    else written += `${spaceBeside(written.at(-1))}${step.text}${spaceBeside(text[read])}`;
  }
  return written + text.slice(read);
}

/** The space that keeps a sentence apart from this neighbour. */
function spaceBeside(neighbour: string | undefined): string {
  return neighbour === undefined || /\s/.test(neighbour) ? "" : " ";
}

function orderKeys(input: Input, keys: readonly string[]): Input {
  if (!isObject(input)) return input;
  return Object.fromEntries(keys.filter((key) => Object.hasOwn(input, key)).map((key) => [key, input[key]]));
}
