import { DecGuardError, type Input } from "@decguard/contracts";
import {
  canonicalJson,
  isInput,
  isObject,
  openRows,
  pathFrom,
  quote,
  RowErrors,
  text,
} from "@decguard/contracts/internal";
import { z } from "zod";
import { builtIn, isTextList } from "./source.js";

const schema = z.strictObject({
  path: text.describe("JSON Lines of {id or input, paraphrases: [...]}, relative to the contract."),
});

const byId = (id: string | number) => `id ${id}`;
const byInput = (input: Input) => `input ${canonicalJson(input)}`;

export const file = builtIn(schema, async ({ path }, baseDir) => {
  const rows = await readParaphrases(pathFrom(baseDir, path));
  return {
    free: true,
    paraphrases:
      () =>
      ({ case_id, input }, text) => {
        const found = rows.get(byId(case_id)) ?? rows.get(byInput(input)) ?? rows.get(byInput(text)) ?? [];
        return found.map((text) => ({ op: "paraphrase", text }));
      },
  };
});

async function readParaphrases(path: string): Promise<Map<string, string[]>> {
  const opened = await openRows(path);
  if (opened.format === "table") {
    await opened.close();
    throw new DecGuardError("data", `${path}: paraphrases must be JSON Lines, such as {"id": "t1", "paraphrases": []}`);
  }
  const errors = new RowErrors(path, "paraphrases");
  const rows = new Map<string, string[]>();
  for await (const batch of opened.batches) {
    for (const row of batch) {
      const read = row.problem === undefined ? readRow(row.value) : row.problem;
      if (typeof read === "string") errors.add(row.line, read);
      else if (rows.has(read.key)) errors.add(row.line, "an earlier row is for the same case; join their lists");
      else rows.set(read.key, read.paraphrases);
    }
  }
  errors.throwIfAny();
  return rows;
}

function readRow(row: unknown): { key: string; paraphrases: string[] } | string {
  if (!isObject(row)) return "a row must be an object with paraphrases, and an id or an input";
  const { id, input, paraphrases } = row;
  if (!isTextList(paraphrases))
    return `paraphrases must be a list of texts, none of them empty; got ${quote(paraphrases)}`;
  if (typeof id === "string" || typeof id === "number") return { key: byId(id), paraphrases };
  return isInput(input) ? { key: byInput(input), paraphrases } : "a row needs the id or the input of its case";
}
