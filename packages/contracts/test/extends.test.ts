import { symlinkSync } from "node:fs";
import { loadContract, loadDataset } from "@decguard/contracts/internal";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";

const HEAD = 'schema_version: "0.1"\ndecision: {name: team, type: choice, options: [a, b]}\n';
const load = (files) => loadContract(folder(files)("c.yaml"));

test("maps merge, lists and values replace, null removes, and the hash is that of the result", async () => {
  const base = `${HEAD}evaluation: {segment_by: [x, y], calibration_bins: 5}\nrequirements: {min_accuracy: 0.5, max_ece: 0.1}`;
  const own = "extends: base.yaml\nevaluation: {segment_by: [z]}\nrequirements: {min_accuracy: 0.9, max_ece: null}";
  const flat = `${HEAD}evaluation: {segment_by: [z], calibration_bins: 5}\nrequirements: {min_accuracy: 0.9}`;
  const [merged, written] = [await load({ "c.yaml": own, "base.yaml": base }), await load({ "c.yaml": flat })];
  expect(merged.contract).toEqual(written.contract);
  expect(merged.hash).toBe(written.hash);
});

test("a gate with nothing after it is an error, and does not remove the inherited one", async () => {
  const base = `${HEAD}requirements: {min_accuracy: 0.5}`;
  for (const gate of ["\n  min_accuracy:\n", " {min_accuracy}", " {min_accuracy:0.9}"]) {
    const child = `extends: base.yaml\nrequirements:${gate}`;
    await expect(load({ "c.yaml": child, "base.yaml": base })).rejects.toThrow("min_accuracy");
  }
  const slipInBase = { "c.yaml": "extends: base.yaml", "base.yaml": `${HEAD}requirements: {min_accuracy:0.5}` };
  await expect(load(slipInBase)).rejects.toThrow("with a space after the colon");
});

test("null is a value inside a request's body", async () => {
  const { contract } = await load({
    "c.yaml": "extends: base.yaml\nbackend: {body: {stop: null}}",
    "base.yaml": `${HEAD}backend: {provider: http, url: "http://localhost", body: {stop: end, text: "{{input}}"}}`,
  });
  expect(contract.backend.body).toEqual({ stop: null, text: "{{input}}" });
});

test("a path starts from the file that states it", async () => {
  const { contract } = await load({
    "c.yaml": "extends: common/base.yaml\nbackends: {old: {provider: recorded, path: old.csv}}",
    "common/base.yaml": `${HEAD}dataset: {path: cases.csv}\nbackend: {provider: recorded, path: ../new.csv}`,
  });
  expect(contract).toMatchObject({
    dataset: { path: "common/cases.csv" },
    backend: { path: "new.csv" },
    backends: { old: { path: "old.csv" } },
  });
});

test("a common ancestor does not undo what a sibling changed", async () => {
  const { contract } = await load({
    "c.yaml": "extends: [strict.yaml, other.yaml]",
    "strict.yaml": "extends: base.yaml\nrequirements: {min_accuracy: 0.9}",
    "other.yaml": "extends: base.yaml\nwarnings: {max_ece: 0.1}",
    "base.yaml": `${HEAD}requirements: {min_accuracy: 0.5}`,
  });
  expect(contract).toMatchObject({ requirements: { min_accuracy: 0.9 }, warnings: { max_ece: 0.1 } });
});

test.each([
  [`${HEAD}requirements: {min_acuracy: 1}`, /base\.yaml:3:16 +requirements\.min_acuracy: unknown field/],
  [`${HEAD}extends: c.yaml`, /leads back to this file/],
  [`${HEAD}extends: gone.yaml`, /gone\.yaml.*\n.*base\.yaml extends it/],
  [`${HEAD}extends: 3`, /expected a file, or a list of files/],
])("an error names the file that it is in: %#", async (base, message) => {
  await expect(load({ "c.yaml": "extends: base.yaml", "base.yaml": base })).rejects.toThrow(message);
});

test("a dataset's settings are added to a file that was named in the short form", async () => {
  const { contract } = await load({
    "c.yaml": "extends: common/base.yaml\ndataset: {id_from: input}",
    "common/base.yaml": `${HEAD}dataset: cases.csv`,
  });
  expect(contract.dataset).toMatchObject({ path: "common/cases.csv", id_from: "input" });
});

describe("through a link to a folder", () => {
  const inputsOf = async (path) => (await loadDataset(await loadContract(path))).cases.map(({ input }) => input);

  /** `link` points at `real/team`. Beside the link lie other files of the same names. */
  function linked(files) {
    const at = folder({
      "base.yaml": `${HEAD}dataset: cases.jsonl`,
      "cases.jsonl": '{"input": "beside the link"}',
      "real/base.yaml": `${HEAD}dataset: ./cases.jsonl\nrequirements: {min_accuracy: 0.9}`,
      "real/cases.jsonl": '{"input": "beside the folder"}',
      ...files,
    });
    symlinkSync(at("real/team"), at("link"), "junction");
    return at;
  }

  // Windows cancels `..` before it follows a link.
  test.skipIf(process.platform === "win32").each([
    ["what it extends", "extends: ../base.yaml"],
    ["its dataset", `${HEAD}dataset: ../cases.jsonl`],
  ])("a contract finds %s as it does by its real path", async (_, text) => {
    const at = linked({ "real/team/c.yaml": text, "outer.yaml": "extends: link/c.yaml" });
    expect((await loadContract(at("link/c.yaml"))).hash).toBe((await loadContract(at("real/team/c.yaml"))).hash);
    expect(await inputsOf(at("link/c.yaml"))).toEqual(["beside the folder"]);
    expect(await inputsOf(at("outer.yaml"))).toEqual(["beside the folder"]);
  });

  test("a file that lies only beside the link is found there", async () => {
    const at = linked({ "real/team/c.yaml": `${HEAD}dataset: ../only.jsonl`, "only.jsonl": '{"input": "only"}' });
    expect(await inputsOf(at("link/c.yaml"))).toEqual(["only"]);
  });

  test("a path keeps the link's name, so the hash does not depend on where that points", async () => {
    const at = linked({ "real/team/c.yaml": `${HEAD}dataset: own.jsonl`, "outer.yaml": "extends: link/c.yaml" });
    expect((await loadContract(at("outer.yaml"))).contract.dataset).toBe("link/own.jsonl");
  });
});
