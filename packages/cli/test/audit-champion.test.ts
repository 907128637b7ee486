import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { cli, json } from "./support.js";

function project() {
  const rows = Array.from({ length: 80 }, (_, n) => [n, n % 2, n + 10.5, n + 12.5, n + 11.5, n + 10, n % 5].join());
  const accepted = (up_to: number) => ({
    audit: { accepted: [{ check: "challenger_performance", reason: "It is cheaper to run.", up_to }] },
  });
  const at = folder({
    "t.csv": ["age,sex,cost,new,old,loss,shap_age", ...rows].join("\n"),
    "wide.json": accepted(1.5),
    "narrow.json": accepted(0.5),
    "m.mjs": "export default ({ input }) => input.age + 10.5;",
  });
  const audit = ["audit", at("t.csv"), "--target", "cost", "--champion", "old", "--only", "challenger_performance"];
  return { at, audit };
}

test("a worse challenger fails, with the champion's scores beside its own", async () => {
  const { stdout, code } = await cli([...project().audit, "--prediction", "new"]);
  expect(stdout).toMatch(/metric +challenger +champion +change\n +rmse +2\.000 +1\.000 +\+1\.000/);
  expect(code).toBe(1);
});

test("a loss can be accepted up to a value", async () => {
  const { at, audit } = project();
  const codeWith = async (config: string) =>
    (await cli([...audit, "--prediction", "new", "--config", at(config)])).code;
  expect([await codeWith("wide.json"), await codeWith("narrow.json")]).toEqual([0, 1]);
});

test("a live model can be the challenger", async () => {
  const { at, audit } = project();
  const { findings } = await json([...audit, "--module", at("m.mjs")]);
  expect(findings).toMatchObject([{ flag: "OK", metadata: { champion: 1, challenger: 0 } }]);
});

test("the expected loss and the contributions have flags", async () => {
  const inputs = ["--prediction", "new", "--protected", "sex", "--expected-loss", "loss", "--attributions", "shap_"];
  const { findings } = await json([
    ...project().audit,
    ...inputs,
    "--only",
    "loss_ratio_parity",
    "--only",
    "attribution_gap",
  ]);
  expect(findings.slice(0, 2).map(({ metadata }) => typeof metadata.value)).toEqual(["number", "number"]);
});
