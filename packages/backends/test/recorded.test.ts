import { expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { issuesOf, runnerFor, YES_NO } from "./support.js";

async function answersFrom(name, content, ids, options = {}) {
  const runner = await runnerFor(
    { provider: "recorded", path: name },
    { baseDir: folder({ [name]: content })(), ...options },
  );
  expect(runner.capabilities).toEqual({ seesLabels: false, seesInput: false });
  const answers = await runner.askAll(ids.map((caseId) => ({ caseId, input: "" })));
  return answers.map(({ result, error }) => error ?? [...Object.values(result.probabilities), result.latency_ms]);
}

test.each([
  [
    "p.jsonl",
    jsonLines([
      { id: 1, probabilities: { technical: 0, billing: 0.75, Shipping: 0.25 }, latency_ms: 12.5 },
      { id: "007", probabilities: { billing: 0, shipping: 0, technical: 1 } },
    ]),
  ],
  ["p.csv", "id,p_billing,p_shipping,p_technical,latency_ms\n1,0.75,0.25,0,12.5\n007,0,0,1,\n"],
  ["p.csv", "\uFEFFID;note;P_Technical;p_billing;p_shipping;latency_ms\r\n1;x;0;0,75;0,250;12,5\r\n\r\n007;;1;0;0;"],
])("reads %s", async (name, content) => {
  expect(await answersFrom(name, content, ["1", "007", "7"])).toEqual([
    [0.75, 0.25, 0, 12.5],
    [0, 0, 1, null],
    { kind: "backend_error", message: `${name} has no prediction with the id "7"` },
  ]);
});

test("for noul the positive column is enough", async () => {
  expect(await answersFrom("p.csv", "id,p_yes\na,0.9\nb,\n", ["a", "b"], { decision: YES_NO })).toEqual([
    [0.9, 0.1, null],
    expect.objectContaining({ kind: "invalid_response" }),
  ]);
});

test("the positive column alone may be over 1 by the tolerance, and no more", async () => {
  expect(await answersFrom("p.csv", "id,p_yes\na,1.00001\nb,1.1\n", ["a", "b"], { decision: YES_NO })).toEqual([
    [1.00001, 0, null],
    expect.objectContaining({ kind: "invalid_response" }),
  ]);
});

test("a bad probability is its case's error, and never 0", async () => {
  const table = "id,p_billing,p_shipping,p_technical\na,1,,0\nb,1,NaN,0\nc,0.5,0.1,0\n";
  expect((await answersFrom("p.csv", table, ["a", "b", "c"])).map(({ message }) => message)).toEqual([
    expect.stringContaining('"shipping" is null'),
    expect.stringContaining('"shipping" is "NaN"'),
    expect.stringContaining("sum to 0.6"),
  ]);
});

test.each([
  [
    "p.jsonl",
    '{"id":1}\n{"id":"1"}\n{\n{}\n[]\n{"id":2,"latency_ms":-1}',
    /:2: the id "1" is repeated.*:3: not valid.*:4: id must.*:5: a pred.*:6: latency_ms/s,
  ],
  ["p.csv", "id,p_billing,p_shipping\na,1,0\n", /no column "p_technical"/],
  ["p.csv", "id,p_billing,p_shipping,p_technical\na,1,0\n", /p.csv:2: /],
  ["p.jsonl", "", /no predictions/],
])("a faulty %s ends the run", async (name, content, message) => {
  await expect(answersFrom(name, content, ["1"])).rejects.toMatchObject({
    kind: "data",
    message: expect.stringMatching(message),
  });
});

test("a missing file is found when the contract is validated", async () => {
  expect(await issuesOf({ provider: "recorded", path: "none.csv" })).toEqual(["path: no such file: none.csv"]);
});
