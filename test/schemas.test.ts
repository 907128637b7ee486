import { readdirSync, readFileSync } from "node:fs";
import { jsonSchemas } from "@decguard/sdk/internal";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { everyDocument } from "./support/documents.js";
import { contract } from "./support/models.js";

const stored = (name) => JSON.parse(readFileSync(`schemas/${name}`, "utf8"));
const validator = (name) =>
  new Ajv2020({ strict: false, validateFormats: false }).compile(stored(`${name}.schema.json`));
const copy = (value) => JSON.parse(JSON.stringify(value));

test("schemas/ is up to date; npm run schemas writes it", () => {
  expect(Object.fromEntries(readdirSync("schemas").map((name) => [name, stored(name)]))).toEqual(copy(jsonSchemas()));
});

test("each document fits its JSON Schema, and no longer does with a field missing", async () => {
  for (const document of Object.values(await everyDocument())) {
    const fits = validator(Object.keys(document)[0].replace("_version", ""));
    expect(fits(copy(document)) || fits.errors).toBe(true);
    expect(fits(copy({ ...document, status: undefined }))).toBe(false);
  }
});

test("no document's schema lists the contract's gates, so a new gate changes none of them", () => {
  for (const name of readdirSync("schemas")) {
    const listsGates = /"(min_accuracy|max_accuracy_drop|max_flip_rate|min_group_size)": \{/.test(
      readFileSync(`schemas/${name}`, "utf8"),
    );
    expect(listsGates, name).toBe(name === "contract.schema.json");
  }
});

test("the contract's schema takes what the loader takes, and knows each provider's settings", () => {
  const fits = validator("contract");
  for (const example of ["tickets", "spam", "severity", "production"]) {
    expect(fits(parse(readFileSync(`examples/${example}/decguard.yaml`, "utf8"))) || fits.errors).toBe(true);
  }
  expect(fits(contract({ schema_version: 0.1, decision: { name: "stars", type: "score", levels: [1, 2, 3] } }))).toBe(
    true,
  );
  expect(fits(contract({ backend: { provider: "http", model: "m", url: "http://localhost/" } }))).toBe(true);
  for (const sections of [
    { requirements: { min_acuracy: 0.9 } },
    { requirements: { min_accuracy: 90 } },
    { backend: { provider: "http", uri: "http://localhost/" } },
    { backends: { large: { provider: "mock", sed: 1 } } },
    { properties: { paraphrase: { source: { provider: "file", pth: "a" } } } },
    { audit: { checks: { calibration: { max_gap: 0.1 } } } },
  ]) {
    expect(fits(contract(sections)), JSON.stringify(sections)).toBe(false);
  }
});

test("every key of the contract has a description for editors", () => {
  function* undescribed(schema, path) {
    for (const [key, member] of Object.entries(schema.properties ?? {})) {
      if (!member.description) yield [...path, key].join(".");
      for (const form of member.anyOf ?? [member]) yield* undescribed(form, [...path, key]);
    }
  }
  expect([...undescribed(stored("contract.schema.json"), [])]).toEqual([]);
});
