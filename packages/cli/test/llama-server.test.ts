import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decguard } from "../../../test/support/decguard.js";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { contract, TICKETS } from "../../../test/support/models.js";

// Opt-in: DECGUARD_TEST_OPENAI_URL=http://127.0.0.1:8080/v1, with a llama-server there. Any model will do, since no
// gate here depends on what it answers.
test.runIf(process.env.DECGUARD_TEST_OPENAI_URL)(
  "test --all asks a real llama-server, and writes a report that verifies",
  { timeout: 120_000 },
  async () => {
    const anyFlips = { max_flip_rate: 1 };
    const at = folder({
      "decguard.yaml": contract({
        backend: {
          provider: "openai",
          model: "local",
          url_env: "DECGUARD_TEST_OPENAI_URL",
          instructions: "Which team should take this ticket?",
          min_label_mass: 0,
        },
        dataset: "cases.jsonl",
        properties: { option_order: anyFlips, label_format: anyFlips, typo: anyFlips },
        fuzz: { max_minimized: 1, max_minimize_calls: 10 },
      }),
      "cases.jsonl": jsonLines(TICKETS.slice(0, 6)),
    });
    const run = await decguard(["test", "--all", "-o", "report.json"], { cwd: at() });
    expect(run.code, run.stdout + run.stderr).toBe(0);

    const { metrics, results, properties } = JSON.parse(readFileSync(at("report.json"), "utf8"));
    expect(metrics.counts).toMatchObject({ decided: 6, errored: 0 });
    expect(properties.summaries).toMatchObject([
      { property: "option_order", evaluated: 18, errored: 0 },
      { property: "label_format", evaluated: 12, errored: 0 },
      { property: "typo", evaluated: 12, errored: 0 },
    ]);
    // The model's answer moves with the prompt, so the changed requests did reach it.
    for (const { max_tv_distance } of properties.summaries) expect(max_tv_distance).toBeGreaterThan(0);
    for (const { result } of results) {
      expect(result.metadata.usage).toEqual({ input_tokens: expect.any(Number), output_tokens: 1 });
    }
    expect(await decguard(["report", "report.json"], { cwd: at() })).toMatchObject({ code: 0, stderr: "" });
  },
);
