import { relative, sep } from "node:path";
import { itemAt } from "@decguard/contracts/internal";
import { chooseDecision } from "./choose-decision.js";
import type { Draft } from "./contract-text.js";
import type { InitOptions } from "./options.js";
import { labelsIn } from "./profile.js";
import { readExamples } from "./read-examples.js";

/** The part of a draft that comes from the examples. */
export interface Description extends Omit<Draft, "provider" | "settings"> {
  /** What to tell the user about the row that was taken for the header. */
  headerNote?: string | undefined;
}

/** `dir` is the folder of the contract. */
export async function describeFiles(paths: string[], dir: string, options: InitOptions): Promise<Description> {
  const { roles, layout, headerNote } = await readExamples(paths, options);
  const { inputs, expected, id } = roles;
  // Predictions made elsewhere could not know an id that is a hash.
  const needsIds = options.provider !== "recorded" && !id;
  // A path or a position says nothing of what is decided.
  const isPlainName = /^(expected|label|target|class|ideal|__expected\d*|\d+|.*\..*)$/.test(expected.name);
  return {
    headerNote,
    name: (!isPlainName && expected.name.replace(/[^A-Za-z0-9]+/g, "_").replace(/^_|_$/g, "")) || "decision",
    description: `Which ${isPlainName ? "label" : expected.name} fits this input?`,
    ...chooseDecision(labelsIn(expected), options.type),
    objectInput: inputs.length > 1 || inputs.some(({ nested }) => nested),
    dataset: {
      path: oneOrList(paths.map((path) => relative(dir, path).replaceAll(sep, "/"))),
      ...layout,
      columns: {
        input: oneOrList(inputs.map(({ name }) => name)),
        expected: expected.name,
        ...(id && id.name !== "id" && { id: id.name }),
      },
      ...(needsIds && { id_from: "input" }),
    },
  };
}

function oneOrList(items: string[]): string | string[] {
  return items.length === 1 ? itemAt(items, 0) : items;
}
