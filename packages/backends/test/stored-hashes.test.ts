// Journals and caches hold these hashes. If one changes, the answers that users have paid for are no longer found.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { runnerFor, SURE } from "./support.js";

// It is never called.
const url = "http://127.0.0.1/v1";

test.each([
  ["mock", { provider: "mock" }],
  ["mock with labels only", { provider: "mock", answers: "label" }],
  ["http", { provider: "http", url }],
  ["http with a template", { provider: "http", url, body: { text: "{{input}}" }, probabilities_at: "/0" }],
  ["systemone", { provider: "systemone", url, model: "m" }],
  ["openai", { provider: "openai", url, model: "m" }],
  ["openai decisions", { provider: "openai", url, model: "m", api: "decisions" }],
])("%s keeps its hashes", async (_, config) => {
  const at = folder();
  const { store } = await runnerFor(config, { cache: { folder: at(), key: "k" } });
  await store.read();
  store.keep({ caseId: "c1", input: "text" }, { result: { probabilities: SURE, metadata: {} } });
  const [name] = readdirSync(at());
  const [header, entry] = readFileSync(at(name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { backend, fingerprint } = header;
  expect({ backend, fingerprint, prefix: name.split("-")[0], key: entry.key }).toMatchSnapshot();
});

test("a changed or repeated request keeps its key", async () => {
  const { store } = await runnerFor({ provider: "mock" });
  const shown = { labels: ["SHIPPING", "billing", "technical"], positions: [1, 0, 2] };
  const changes = [{ input: { b: 1, a: "é" } }, { shown }, { repeat: 1 }];
  expect(changes.map((change) => store.keyOf({ caseId: "c1", input: "text", ...change }))).toMatchSnapshot();
});
