import { createHash } from "node:crypto";
import { prepareGoldenAudit, readAuditTable } from "@decguard/audit/internal";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { findingOf, settingsOf, times } from "./support.js";

function read(content, section = {}, files = {}, name = "t.csv") {
  const at = folder({ [name]: content, ...files });
  return readAuditTable(at(name), settingsOf({ target: "y", prediction: "p", ...section }), at());
}

describe("a table", () => {
  const clean = "age,sex,y,p\n25,f,yes,0.75\n25.5,m,no,0.25\n61,,,0.5\n";
  const section = { protected: ["sex", "band"], groups: { band: { from: "age", cuts: [25, 60] } } };

  test("cannot have one column as the target and the prediction, which would look like a perfect model", async () => {
    await expect(read(clean, { prediction: "y" })).rejects.toThrow('"y" cannot be both the target and the prediction');
  });

  test("laid out as a log gives the confidence in each selected label, and any other keeps it as a feature", async () => {
    const log = (prediction, last = 0.9) => `y,${prediction},Confidence\na,a,0.9\nb,c,0.9\nc,c,0.9\na,b,${last}\n`;
    const { context } = await read(log("selected"), { prediction: "selected" });
    expect((await findingOf("calibration", context)).metadata.ece).toBeCloseTo(0.4, 12);
    for (const other of [await read(log("p")), await read(log("selected", 90), { prediction: "selected" })]) {
      expect(other.context.confidences).toBeUndefined();
      expect(other.context.inputs[0]).toEqual({ Confidence: 0.9 });
    }
  });

  test.each([
    ["t.csv", clean],
    ["t.csv", "\ufeffExport\r\n\r\n age;SEX;Y;P\r\n25;f;yes;0,75\r\n25,5;m; no;0,25\r\n;;;\r\n61;;;0,5"],
    [
      "t.jsonl",
      jsonLines([
        { age: 25, Sex: "f", y: "yes", p: 0.75 },
        { age: 25.5, sex: "m", y: "no", p: "0.25" },
        { age: 61, p: 0.5 },
      ]),
    ],
  ])("gives the same context however %s was saved", async (name, content) => {
    expect(await read(content, section, {}, name)).toMatchObject({
      task: "binary",
      taskInferred: true,
      labels: ["yes", "no"],
      rows: 3,
      hash: `sha256:${createHash("sha256").update(content).digest("hex")}`,
      context: {
        inputs: [
          { age: 25, sex: "f" },
          { age: 25.5, sex: "m" },
          { age: 61, sex: null },
        ],
        expected: ["yes", "no", null],
        predicted: ["yes", "no", "yes"],
        probabilities: [
          { yes: 0.75, no: 0.25 },
          { yes: 0.25, no: 0.75 },
          { yes: 0.5, no: 0.5 },
        ],
        protected: { sex: ["f", "m", "<missing>"], band: ["25 or under", "over 25 to 60", "over 60"] },
      },
    });
  });

  test.each([
    ["y,p\n0,0.2\n1.0,0.6", { threshold: 0.7 }, { labels: ["1", "0"], predicted: ["0", "0"] }],
    ["y,p\n0,1.0\n1,0", {}, { predicted: ["1", "0"], probabilities: undefined }],
    ["y,p\nTRUE,1\nFALSE,0", {}, { predicted: ["TRUE", "FALSE"] }],
    ["y,p\nyes,0.9\nyes,0.1", {}, { labels: ["yes", "no"], predicted: ["yes", "no"] }],
    [
      "y,p\ngood,0.9\nbad,0.1",
      { positive: "Bad", favourable: ["good"] },
      { predicted: ["bad", "good"], favourable: ["good"] },
    ],
    ["y,p_good\ngood,0.9\nbad,0.1", { prediction: "p_good" }, { labels: ["good", "bad"] }],
    ["y,p_0\n1,0.1\n0,0.9", { prediction: "p_0" }, { predicted: ["1", "0"] }],
    ["y,p,p_no\nyes,yes,0.25\nno,NO,1", {}, { probabilities: [{ yes: 0.75 }, { yes: 0 }], inputs: [{}, {}] }],
    ["y,p\n2,2\n10,3.0\n3,7", {}, { task: "multiclass", labels: ["10", "2", "3", "7"], predicted: ["2", "3", "7"] }],
    ["y,p,p_a,p_b,p_c\na,a,0.5,0.25,0.25\nb,a,0.5,0.5,0", {}, { task: "multiclass", labels: ["a", "b", "c"] }],
    [
      "y,p,p_a,p_b,p_c,p_value\na,a,1,0,0,0.3\nb,a,1,0,0,0.4\nc,c,0,0,1,0.5",
      {},
      { inputs: [{ p_value: 0.3 }, {}, {}] },
    ],
    [
      "y,p,w\n0,0.1,1\n1,0.4,0.5\n2,1.2,2",
      { weight: "w" },
      { task: "regression", weights: [1, 0.5, 2], inputs: [{}, {}, {}] },
    ],
    ["y,p\n1,1\n2,2\n3,2", { task: "regression" }, { expected: [1, 2, 3] }],
    [
      "s,y,p\nA91,1,1\na92,0,0\nA93,0,0",
      { protected: ["sex"], groups: { sex: { from: "s", map: { A91: "m", A92: "f" } } } },
      { protected: { sex: ["m", "f", "A93"] } },
    ],
  ])("%j with %j is understood", async (content, section, context) => {
    expect((await read(content, section)).context).toMatchObject(context);
  });

  test("keeps codes as text, and any name as a field", async () => {
    const { context } = await read("__proto__,zip,y,p\n1,007,constructor,__proto__\n2,12,__proto__,__proto__");
    expect(Object.entries(context.inputs[1])).toEqual([
      ["__proto__", 2],
      ["zip", "12"],
    ]);
    expect(context.predicted).toEqual(["__proto__", "__proto__"]);
  });

  test.each([
    ["y,p\n1,1", { prediction: undefined }, "pass `prediction`"],
    ["y,score\n1,1", { prediction: "scor" }, "did you mean score?"],
    ["y,p\n", {}, "has no rows"],
    ["y,p\n,1", {}, "empty in every row"],
    ["y,p\n1,1\n0,", {}, "t.csv:3: p: no prediction"],
    ["y,p\n1,1\n0", {}, "t.csv:3: too few cells"],
    ["y,p\ngood,0.9\nbad,0.1", {}, "Say so with `positive`"],
    ["y,p\ngood,0.9\nbad,0.1", { positive: "fine" }, 'positive: "fine" is not a label'],
    ["y,p_good\ngood,0.9\nbad,0.1", { prediction: "p_good", positive: "bad" }, "must be P(positive)"],
    [
      "y,p\n1,0.9\n0,85",
      {},
      "t.csv:3: p: 85 is not a probability from 0 to 1; for a score of another kind, say with `threshold`",
    ],
    ["y,p\n1,0.9\n0,85%", {}, 't.csv:3: p: "85%" is not a plain number'],
    ["y,p\nyes,yes\nno,maybe", {}, 't.csv:3: p: "maybe" is not a label'],
    ["y,p\na,a\nb,b\nc,c", { task: "binary" }, "a binary target has two labels"],
    ["y,p\na,0.1\nb,0.2\nc,0.3", {}, "must hold one of them"],
    ["y,p,p_a,p_b\na,a,1,0\nb,b,0,1\nc,c,0,0", {}, "no column p_c"],
    ["y,p,p_a,p_b,p_c\na,a,1,0,0\nb,b,0,1,0\nc,c,0,0,0.5", {}, "t.csv:4: probabilities sum to 0.5"],
    ["y,p\n1.5,1\n2.5,2\nsoon,3", {}, 't.csv:4: y: "soon" is not a plain number'],
    ["y;p\n1,234;1\n2,345;2\n3,456;3", {}, "could group thousands"],
    ["y,p,w\n1.5,1,\n2.5,2,1", { weight: "w" }, "t.csv:2: w: no weight"],
    ["sex,y,p\nf,1,1", { protected: ["sx"] }, "did you mean sex?"],
    ["age,y,p\nold,1,1", section, "no row has a value"],
    ["age,sex,y,p\nold,f,1,1", section, 't.csv:2: age: "old" is not a number'],
    ["y,p\n1,1", { reference: "gone.csv" }, "gone.csv: no such file"],
  ])("%j with %j is refused", async (content, section, message) => {
    await expect(read(content, section)).rejects.toMatchObject({
      name: "DecGuardError",
      message: expect.stringContaining(message),
    });
  });

  test("is refused when a protected attribute has too many values to list", async () => {
    const rows = times(10_001, (row) => `${row},1,1`);
    await expect(read(["income,y,p", ...rows].join("\n"), { protected: ["income"] })).rejects.toThrow(
      "cut it into bands",
    );
  });

  test("has a reference without its target, and a model card", async () => {
    const files = { "train.tsv": "AGE\ty\n30\tno\n", "card.yaml": "intended_use: loans\n", "list.yaml": "- a\n" };
    const { context } = await read(clean, { reference: "train.tsv", model_card: "card.yaml" }, files);
    expect([context.reference, context.modelCard]).toEqual([[{ age: 30 }], { intended_use: "loans" }]);
    await expect(read(clean, { model_card: "list.yaml" }, files)).rejects.toThrow("invalid model card");
  });

  test("has a card number in its last row found, even in a column of numbers", async () => {
    const rows = times(3000, (row) => `${row === 2999 ? "4111111111111111" : row},1,1`);
    const { context } = await read(["account,y,p", ...rows].join("\n"));
    const { detail } = await findingOf("pii_leakage", context);
    expect(detail).toBe(
      "Personal data is in 1 row of 3,000: a card number (************1111) in account at line 3001.",
    );
  });
});

describe("a golden run", () => {
  const decision = { name: "refund", type: "noul", labels: ["approve", "refuse"] };
  const casesOf = (inputs) =>
    inputs.map((input, row) => ({
      id: `t-${row}`,
      input,
      expected: row ? null : "refuse",
      metadata: { age: `${20 + 10 * row}` },
    }));
  const prepare = (inputs, section, files, columns) =>
    prepareGoldenAudit({
      decision,
      cases: casesOf(inputs),
      settings: settingsOf(section),
      baseDir: folder(files)(),
      columns,
    });

  test("keeps its unlabelled and errored cases in line", async () => {
    const decide = async () => ({});
    const { contextOf } = await prepare(["a", "b"], {
      protected: ["band"],
      groups: { band: { from: "age", cuts: [25] } },
    });
    const context = contextOf([{ approve: 0.25, refuse: 0.7 }, null], decide);
    expect(context).toMatchObject({
      task: "binary",
      favourable: ["approve"],
      expected: ["refuse", null],
      predicted: ["refuse", null],
      protected: { band: ["25 or under", "over 25"] },
      decide,
    });
    expect(context.placeOf(1)).toBe('case "t-1"');
  });

  test.each([
    [["a"], "r.jsonl", jsonLines([{ input: "old", expected: "any" }]), undefined, ["old"]],
    [["a"], "r.csv", "Text,label\n 007,x", { input: "text" }, [" 007"]],
    [
      [{ x: 1, y: 2 }],
      "r.csv",
      "id,x,z,age,label\n1,5,6,40,x",
      { input: ["x", "y"], expected: "label" },
      [{ x: 5, z: 6 }],
    ],
    [[{ x: 1 }], "r.csv", "x,expected\n5,approve", undefined, [{ x: 5 }]],
  ])(
    "with inputs like %j reads the reference %s like its dataset",
    async (inputs, reference, content, columns, expected) => {
      const { contextOf } = await prepare(inputs, { reference }, { [reference]: content }, columns);
      expect(contextOf([null]).reference).toEqual(expected);
    },
  );

  test.each([
    [{ protected: ["sex"] }, 'no row has a value for "sex"'],
    [{ reference: "gone.csv" }, "no such file"],
    [{ reference: "other.csv" }, 'the reference has no column "input"'],
    [{ reference: "bad.jsonl" }, "bad.jsonl:2: input: no input"],
    [{ model_card: "gone.yaml" }, "no such file"],
    [{ favourable: ["accept"] }, '"accept" is not a label'],
  ])("with %j is refused before the model is asked", async (section, message) => {
    await expect(
      prepare(["a"], section, { "other.csv": "text\nhi", "bad.jsonl": '{"input":"a"}\n{}' }),
    ).rejects.toThrow(message);
  });
});
