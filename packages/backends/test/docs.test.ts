import { readFileSync } from "node:fs";
import { providerSchemas, reviewBackend } from "@decguard/backends/internal";
import { loadContract } from "@decguard/contracts/internal";
import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";

const page = readFileSync(new URL("../../../docs/backends.md", import.meta.url), "utf8");
const contracts = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml);
const common = contracts[0].slice(0, contracts[0].indexOf("backend:"));

test.each(contracts)("contract %# of the manual is valid", async (yaml) => {
  const path = folder({ "decguard.yaml": common + yaml.replace(common, ""), "predictions.jsonl": "" })("decguard.yaml");
  expect((await loadContract(path, { owners: { backend: reviewBackend } })).contract.backend).toBeDefined();
});

test("the manual names every setting", () => {
  const settings = [...providerSchemas.values()].flatMap(({ shape }) => Object.keys(shape));
  expect(settings.filter((setting) => !page.includes(`\`${setting}\``))).toEqual([]);
});
