import { existsSync } from "node:fs";
import { join } from "node:path";
import { findModule } from "@decguard/backends/internal";
import { listOf, loadDataset, optionName, quote } from "@decguard/contracts/internal";
import { writeWhole } from "@decguard/reports/internal";
import { contractJsonSchema } from "../contract/json-schemas.js";
import { readContract } from "../contract/read-contract.js";
import { contractOf, contractText, type Draft, PROVIDERS, SCHEMA_FILE } from "../init/contract-text.js";
import { type Description, describeFiles } from "../init/describe-files.js";
import { INIT_OPTIONS, type InitOptions } from "../init/options.js";
import { SAMPLE_CASES, SAMPLE_DRAFT, SAMPLE_MOCK } from "../init/sample.js";
import { namesCode, requireOneModel } from "../model/own-code.js";
import { checkSharedOptions, usageError } from "../option-schema.js";

const FILE_OPTIONS = ["input", "expected", "type", "header", "quotes", "rowsAt"] as const;

export interface InitResult {
  /** The contract's path. */
  contract: string;
  written: string[];
  /** What was chosen, to show the user. */
  choices: [what: string, choice: string][];
  /** What the user has to do for the provider. */
  todo: string[];
}

/** `decguard init`. It writes nothing unless the contract and its dataset load, and never replaces a file. */
export async function initContract(dir = ".", options: InitOptions = {}): Promise<InitResult> {
  checkSharedOptions(options, INIT_OPTIONS);
  const { module, command } = options;
  requireOneModel({ provider: options.provider, module, command });
  if (module !== undefined) findModule(module);
  const provider = namesCode(options) ? undefined : (options.provider ?? "mock");
  const from = options.from === undefined ? undefined : [...new Set([options.from].flat())];
  const stray = FILE_OPTIONS.find((option) => options[option] !== undefined);
  if (from === undefined && stray) {
    throw usageError(`${optionName(stray)} is there to describe the file that ${optionName("from")} names`);
  }
  const contract = join(dir, "decguard.yaml");
  const cases = from === undefined ? join(dir, SAMPLE_DRAFT.dataset.path) : undefined;
  const taken = [contract, cases].find((path) => path !== undefined && existsSync(path));
  if (taken) throw usageError(`${taken} exists already; remove it, or name another folder`);

  const builtIn = provider === undefined ? undefined : PROVIDERS.get(provider);
  const { settings = {}, todo } = provider === "mock" && cases ? { settings: SAMPLE_MOCK } : (builtIn ?? {});
  const { headerNote, ...described }: Description =
    from === undefined ? SAMPLE_DRAFT : await describeFiles(from, dir, options);
  const draft: Draft = { ...described, provider, settings };
  // The predictions of `recorded` are yet to be written, so its settings cannot be checked.
  const checked = { ...contractOf(draft), ...(provider === "recorded" && { backend: undefined }) };
  const loaded = await readContract(checked, { baseDir: dir }, { backend: () => true });
  const { length } = (await loadDataset(loaded, from ?? SAMPLE_CASES)).cases;

  const schema = join(dir, SCHEMA_FILE);
  if (!existsSync(schema)) await writeWhole(schema, [`${JSON.stringify(contractJsonSchema())}\n`]);
  if (cases)
    await writeWhole(
      cases,
      SAMPLE_CASES.map((item) => `${JSON.stringify(item)}\n`),
    );
  await writeWhole(contract, [contractText(draft)]);

  const choices: InitResult["choices"] = [
    ["cases", `${length} ${from === undefined ? "samples, model-written" : `in ${from.join(", ")}`}`],
  ];
  if (headerNote) choices.push(["header", headerNote]);
  const { type, labels } = draft;
  choices.push(...datasetChoices(draft.dataset));
  choices.push(
    ["decision", `${type} with ${labels.length} labels: ${listOf(labels, 5)}`],
    ["backend", provider ?? "your own code"],
  );
  return { contract, written: cases ? [contract, cases] : [contract], choices, todo: todo ? [todo] : [] };
}

function* datasetChoices({ header, quotes, rows_at, columns }: Draft["dataset"]): Generator<[string, string]> {
  if (header === false) yield ["header", "none; columns are named by number from 1"];
  if (quotes === false) yield ["quotes", 'none; " is an ordinary character'];
  if (rows_at !== undefined) yield ["rows", `the list ${quote(rows_at)}`];
  if (!columns) return;
  yield ["input", [columns.input].flat().map(quote).join(", ")];
  yield ["expected", quote(columns.expected)];
  if (columns.id !== undefined) yield ["id", quote(columns.id)];
}
