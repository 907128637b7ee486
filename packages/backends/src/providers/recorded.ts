import { existsSync, statSync } from "node:fs";
import {
  answersSetting,
  answersUnlessDefault,
  isDataFile,
  isFolder,
  isParquetFile,
  layoutSettings,
  partsUnder,
  pathFrom,
  quote,
  text,
} from "@decguard/contracts/internal";
import { BackendError } from "../errors.js";
import { fromPositive } from "./answer-shapes.js";
import { type Recording, readRecordings } from "./predictions-file.js";
import { defineProvider, providerSchema } from "./provider.js";

const schema = providerSchema.extend({
  path: text.describe(
    "Rows of {id, probabilities, latency_ms}, or a table with id and a p_<label> column for each label.",
  ),
  answers: answersSetting,
  ...layoutSettings,
});

function stampOf(file: string) {
  const { size, mtimeMs } = statSync(file);
  return { size, mtimeMs };
}

export const recorded = defineProvider({
  schema,

  *check({ path }, { baseDir }) {
    const file = pathFrom(baseDir, path);
    if (!existsSync(file)) yield { path: ["path"], message: `no such file: ${file}` };
    else if (!isDataFile(file) && !isParquetFile(file) && !isFolder(file)) {
      yield {
        path: ["path"],
        message: "must end in .jsonl, .ndjson, .json, .csv or .tsv, which .gz may follow, or in .parquet",
      };
    }
  },

  create({ path, answers, ...layout }, { name, model, decision, baseDir }) {
    const file = pathFrom(baseDir, path);
    const section = name === "default" ? "backend" : `backends.${name}`;
    let recordings = new Map<string, Recording>();
    return {
      capabilities: { seesLabels: false, seesInput: false, ...answersUnlessDefault({ answers }) },
      answersFrom: "recording",
      describe: () => ({ name, provider: "recorded", model, model_version: null, details: { path } }),
      identity() {
        // A folder's own time stays the same when a part is written over.
        const stamp = isFolder(file) ? { parts: partsUnder(file).map(stampOf) } : stampOf(file);
        return { name, provider: "recorded", model, path, ...layout, ...stamp };
      },
      // A file's time differs between machines. A report has a hash of its content.
      fingerprint: () => ({ name, provider: "recorded", model, ...layout }),
      async prepare() {
        recordings = await readRecordings(file, decision, answers, { ...layout, section });
      },
      async call({ caseId, decision: shown }, { probability_tolerance: tolerance }) {
        const row = recordings.get(caseId);
        if (!row) throw new BackendError(`${path} has no prediction with the id ${quote(caseId)}`);
        const prediction = "positive" in row ? { probabilities: fromPositive(row.positive, shown, tolerance) } : row;
        return { prediction, latencyMs: row.latencyMs };
      },
      healthcheck: async () => ({ status: "ok", detail: `${recordings.size} predictions` }),
    };
  },
});
