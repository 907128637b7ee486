import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { CallableBackend, loadReport, runDiff, runTest } from "@decguard/sdk";
import { expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";

const CASES = [
  { id: "007", input: "=1+1", expected: "yes", metadata: { locale: "it", id: "inner" } },
  { id: "b", input: 'wrong, "a"\nlittle', expected: "no", metadata: {} },
  { id: "c", input: { amount: 5 }, expected: null, metadata: {} },
  { id: "d", input: " wrong and sure", expected: "no", metadata: {} },
];
const CONTRACT = {
  schema_version: "0.1",
  decision: { name: "demo", type: "noul" },
  requirements: { min_accuracy: 0.1 },
};

function setUp() {
  const path = folder({ "golden.jsonl": jsonLines(CASES) });
  const asked = [];
  const backend = new CallableBackend(({ input }) => {
    asked.push(input);
    const yes = JSON.stringify(input).includes("sure") ? 0.99 : 0.6;
    return { yes, no: 1 - yes };
  });
  const run = (options, contract = CONTRACT) =>
    runTest(contract, { dataset: path("golden.jsonl"), backend, ...options });
  return { path, asked, run };
}

test.each(["cases.csv", "cases.jsonl"])(
  "%s has wrong answers first, and loads again as the same cases",
  async (name) => {
    const { path, run } = setUp();
    await run({ saveCases: path(name) });
    const { results } = await run({ dataset: path(name) });
    const cases = results.map(({ case_id: id, ...rest }) => ({ id, ...rest }));
    expect(cases).toMatchObject([CASES[3], CASES[1], CASES[2], CASES[0]]);
  },
);

test.each(["cases.csv", "cases.jsonl"])("%s is replaced only until someone corrects a label in it", async (name) => {
  const { path, asked, run } = setUp();
  const saveCases = path(name);
  const report = await run({ saveCases });
  await runDiff(report, report, { saveCases });
  await loadReport(report, { saveCases });

  const corrected = readFileSync(saveCases, "utf8").replace(/(?<=[,"])no(?=[,"])/, "yes");
  writeFileSync(saveCases, corrected);
  asked.length = 0;
  await expect(run({ saveCases })).rejects.toThrow(/may hold labels/);
  await expect(loadReport(report, { saveCases })).rejects.toThrow(/may hold labels/);
  await expect(runDiff(report, report, { saveCases })).rejects.toThrow(/may hold labels/);
  expect([asked, readFileSync(saveCases, "utf8")]).toEqual([[], corrected]);
});

test("a label that is corrected during the run is kept, and so is the run's report", async () => {
  const { path, run } = setUp();
  const saveCases = path("cases.csv");
  await run({ saveCases });
  const corrected = readFileSync(saveCases, "utf8").replace(",no,", ",yes,");
  const stopped = run({ saveCases, output: path("r.json"), onProgress: () => writeFileSync(saveCases, corrected) });
  await expect(stopped).rejects.toThrow(/may hold labels/);
  expect([readFileSync(saveCases, "utf8"), existsSync(path("r.json"))]).toEqual([corrected, true]);
});

test("a labelled sample is not replaced", async () => {
  const { path, run } = setUp();
  writeFileSync(path("to-label.csv"), "id,input,decguard_weight,outcome\na,fine,2,yes\n");
  await expect(run({ saveCases: path("to-label.csv") })).rejects.toThrow(/may hold labels/);
});

const SOURCES = {
  "other names": [
    'text,label,locale\nfine,yes,it\n"sure, yes",no,de\n',
    { columns: { input: "text", expected: "label" } },
  ],
  "a labelled sample": [
    "id,input,decguard_weight,outcome\na,fine,2,yes\nb,sure,30,no\n",
    { columns: { expected: "outcome" } },
  ],
  "no header and no quotes": [
    'yes\tfine\nno\t"sure", he said\n',
    { header: false, quotes: false, columns: { input: 2, expected: 1 } },
  ],
};

test.each(Object.keys(SOURCES).flatMap((source) => ["csv", "jsonl"].map((format) => [source, format])))(
  "cases from a table with %s load again from %s under the same contract",
  async (source, format) => {
    const { path, run } = setUp();
    const [text, settings] = SOURCES[source];
    const name = settings.header === false ? "source.tsv" : "source.csv";
    const contract = { ...CONTRACT, dataset: { path: folder({ [name]: text })(name), ...settings } };
    const first = await run({ dataset: undefined, saveCases: path(`cases.${format}`) }, contract);
    const again = await run({ dataset: path(`cases.${format}`) }, contract);
    const casesOf = ({ results }) =>
      results.map(({ case_id, input, expected, metadata }) => ({ case_id, input, expected, metadata }));
    expect(casesOf(again)).toMatchObject(casesOf(first).reverse());
  },
);

test("a report and a diff write them too, and cells stay text", async () => {
  const { path, run } = setUp();
  const report = await run();
  await loadReport(report, { saveCases: path("report.csv") });
  expect(readFileSync(path("report.csv"), "utf8")).toContain("\n'007,'=1+1,yes,yes,0.6,true,,it,inner,false\n");
  const diff = await runDiff(report, report, { saveCases: path("diff.csv") });
  expect(readFileSync(path("diff.csv"), "utf8")).toContain("decguard_baseline_selected");
  await expect(loadReport(diff, { saveCases: path("no.csv") })).rejects.toThrow("this takes a test report");
  await expect(loadReport(report, { saveCases: path("golden.jsonl") })).rejects.toThrow("it is the input");
});

test("the file is checked before any call", async () => {
  const { path, asked, run } = setUp();
  await expect(run({ saveCases: path("golden.jsonl") })).rejects.toThrow("it is the input");
  await expect(run({ saveCases: path("cases.xlsx") })).rejects.toThrow("takes a .csv or a .jsonl file");
  expect(asked).toEqual([]);
});

test("a failure to write it loses no run", async () => {
  const { path, run } = setUp();
  const onProgress = () => mkdirSync(path("cases.csv"), { recursive: true });
  const error = await run({ saveCases: path("cases.csv"), output: path("report.json"), onProgress }).catch((e) => e);
  expect(error.document.results).toHaveLength(4);
  expect(existsSync(path("report.json"))).toBe(true);
});
