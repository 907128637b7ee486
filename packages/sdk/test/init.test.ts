import { readdirSync, readFileSync } from "node:fs";
import { initContract, runTest, validateContract } from "@decguard/sdk";
import { expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";

const sentence = (n) => `this is sentence number ${n} of them`;
const table = (header, row, rows = 12) => `${header}\n${Array.from({ length: rows }, (_, n) => row(n)).join("\n")}\n`;
const cycling = (...labels) => table("text,label", (n) => `${sentence(n)},${labels[n % labels.length]}`);

async function init(content, options = {}, name = "data.csv") {
  const at = folder({ [name]: content });
  const { contract, choices } = await initContract(at("model"), { from: at(name), ...options });
  return { contract, choices: Object.fromEntries(choices), ...(await validateContract(contract)) };
}

test("with no file it writes a sample that passes, properties included, and links a schema", async () => {
  const at = folder();
  const { contract } = await initContract(at());
  expect((await runTest(contract, { mode: "all" })).status).toBe("pass");
  const schema = /\$schema=\.\/(\S+)/.exec(readFileSync(contract, "utf8"))[1];
  expect(JSON.parse(readFileSync(at(schema), "utf8")).title).toBe("DecGuard contract");
});

test("it never replaces a file", async () => {
  for (const name of ["decguard.yaml", "cases.jsonl"]) {
    const at = folder({ [name]: "mine" });
    await expect(initContract(at())).rejects.toThrow("exists already");
    expect([readdirSync(at()), readFileSync(at(name), "utf8")]).toEqual([[name], "mine"]);
  }
});

test.each([
  ["by name", table("Ticket,Text,Category", (n) => `${n},hi${n % 2},c${n % 3}`), '"text"', '"category"'],
  ["by content", table("nr;Anliegen;Abteilung", (n) => `${n};${sentence(n)};d${n % 3}`), '"Anliegen"', '"Abteilung"'],
  ["in a script with no spaces", table("文本,类别", (n) => `我的包裹还没有到${n},类${n % 2}`), '"文本"', '"类别"'],
  [
    "under a title",
    `Export of March,,\n\n${table("text,label,", (n) => `${sentence(n)},l${n % 2},`)}`,
    '"text"',
    '"label"',
  ],
])("it finds the columns %s, and the contract runs", async (_, content, input, expected) => {
  const { choices, contract } = await init(content);
  expect(choices).toMatchObject({ input, expected });
  expect(await runTest(contract, { mode: "all" })).toMatchObject({ exit_code: 0, dataset: { n_labeled: 12 } });
});

test("it says which line is the header, unless that is the first", async () => {
  expect((await init(`Export of March\n\n${cycling("a", "b")}`)).choices.header).toMatch(/^line 3;/);
  expect((await init(cycling("a", "b"))).choices).not.toHaveProperty("header");
});

test("it shows a first row that it takes for a header on no evidence, since that may be an example", async () => {
  const content = table("thanks,neutral", (n) => `${sentence(n)},l${n % 2}`);
  expect((await init(content)).choices.header).toMatch(/"thanks".*"neutral".*if that is an example.*header: false/);
  expect((await init(content, { header: false })).dataset.cases).toBe(13);
  expect((await init(content, { input: ["thanks"] })).choices).not.toHaveProperty("header");
});

test("it refuses noul for three labels, and names them", async () => {
  await expect(init(cycling("a", "b", "c"), { type: "noul" })).rejects.toThrow("the file has a, b, c");
});

test("it reads JSON cases, with object inputs too", async () => {
  const cases = Array.from({ length: 6 }, (_, n) => ({
    id: n,
    input: { age: n, plan: "a" },
    expected: n % 2 === 0,
    metadata: { a: 1 },
  }));
  const { decision, contract } = await init(jsonLines(cases), {}, "cases.jsonl");
  expect(decision).toMatchObject({ type: "noul", labels: ["true", "false"] });
  expect((await runTest(contract, { mode: "all" })).exit_code).toBe(0);
});

test.each([
  [["No", "Yes", "yes ", "Yes"], {}, "noul", ["Yes", "No"]],
  [["0", "1.0"], {}, "noul", ["1", "0"]],
  [["high", "low", "medium"], {}, "score", ["low", "medium", "high"]],
  [["10", "2", "3"], {}, "choice", ["2", "3", "10"]],
  [["10", "2", "3"], { type: "score" }, "score", ["2", "3", "10"]],
  [
    ["007", "1.10", "null", "__proto__", "a: #b", "\u0085x"],
    {},
    "choice",
    ["007", "1.10", "__proto__", "a: #b", "null", "\u0085x"],
  ],
])("the labels %j with %j make a %s", async (cells, options, type, labels) => {
  expect((await init(cycling(...cells), options)).decision).toMatchObject({ type, labels });
});

test("where it cannot tell, it says what it saw and which flag decides", async () => {
  const twoLabels = table("text,team,locale", (n) => `${sentence(n)},t${n % 3},l${n % 2}`);
  await expect(init(twoLabels)).rejects.toThrow(
    /"team" and "locale" could each be the label; name it with `expected`.*"team": 3 different values/s,
  );
  expect((await init(twoLabels, { expected: "Team" })).decision.labels).toEqual(["t0", "t1", "t2"]);
  await expect(init(twoLabels, { expected: "taem" })).rejects.toThrow("did you mean team?");

  const numbers = table("age,amount,label", (n) => `${20 + n},${n * 7},l${n % 2}`);
  await expect(init(numbers)).rejects.toThrow("no column looks like the input; name it with `input`");
  const { contract } = await init(numbers, { input: ["age", "amount"] });
  expect((await runTest(contract, { mode: "all" })).results[1].input).toEqual({ age: 21, amount: 7 });
  await expect(init(cycling("same"))).rejects.toThrow("fewer than two labels");
  await expect(init("text,label\n")).rejects.toThrow("no example");
});

test.each(["http", "openai", "systemone"])("the contract for %s is valid", async (provider) => {
  expect((await init(cycling("a", "b"), { provider })).backends).toEqual([{ name: "default", provider }]);
});

test("for recorded it asks for the predictions", async () => {
  const { todo } = await initContract(folder()(), { provider: "recorded" });
  expect(todo).toEqual([expect.stringContaining("write predictions.csv")]);
});

test("it writes nothing for an unknown provider", async () => {
  const at = folder();
  await expect(initContract(at(), { provider: "opnai" })).rejects.toThrow(/^invalid contract\n.*did you mean openai/);
  expect(readdirSync(at())).toEqual([]);
});
