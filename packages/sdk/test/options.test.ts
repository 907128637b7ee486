import * as sdk from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { decguard } from "../../../test/support/decguard.js";
import { exportsOf } from "../../../test/support/declarations.js";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { contract, leaning } from "../../../test/support/models.js";

const CONTRACT = contract({ backend: { provider: "mock" }, policy: { routes: [{ action: "accept" }] } });

describe("an unknown option is refused", () => {
  const misspelt = { datset: "cases.csv" };
  const refusal = { kind: "usage", message: expect.stringMatching(/^unknown option datset/) };
  // Read from the declarations, so that a new function is tested without being listed.
  const functions = exportsOf("sdk").flatMap(({ name, declaration: { file, text } }) => {
    const [, before] = /^export declare function \w+\((.*?)options\??:/.exec(text) ?? [];
    return before !== undefined && file.includes("sdk") ? { name, position: before.split(",").length - 1 } : [];
  });

  test("by every function with options", async () => {
    expect(functions.length).toBeGreaterThanOrEqual(15);
    for (const { name, position } of functions) {
      const first = name === "initContract" ? folder()() : CONTRACT;
      const call = async () => Reflect.get(sdk, name)(...Array(position).fill(first), misspelt);
      await expect(call(), name).rejects.toMatchObject(refusal);
    }
  });

  test("by a guard", async () => {
    await expect(sdk.DecGuard.fromContract(CONTRACT, misspelt)).rejects.toMatchObject(refusal);
    const guard = await sdk.DecGuard.fromContract(sdk.defineContract(CONTRACT));
    await expect(guard.decide("hello", misspelt)).rejects.toMatchObject(refusal);
    await guard.close();
  });
});

test("one object of options serves a run and the functions around it", async () => {
  const options = { dataset: [{ input: "hello" }], mode: "test", failOnWarn: true, onNotice() {} } as const;
  expect(await sdk.validateContract(CONTRACT, options)).toHaveProperty("hash");
  sdk.assertPassed(await sdk.runTest(CONTRACT, options), options);
});

test("an error names the option in code and the flag on the command line, and quotes a value as it is", async () => {
  const at = folder({ "decguard.yaml": CONTRACT, "log.jsonl": jsonLines([{ probabilities: leaning("billing") }]) });
  const since = "--until `until`";
  await expect(sdk.runCheck(CONTRACT, { dataset: at("log.jsonl"), since })).rejects.toThrow(
    '`since`: cannot read "--until `until`"',
  );
  const { stderr } = await decguard(["check", "-d", "log.jsonl", `--since=${since}`], { cwd: at() });
  expect(stderr).toContain('error: --since: cannot read "--until `until`"');
});

test("an error is recognised by its shape, and by its kind if one is given", async () => {
  const error = await sdk.runThreshold("report.json", { maxError: 2 }).catch((thrown) => thrown);
  const fromAnotherCopy = Object.assign(new Error("bad row"), { name: "DecGuardError", kind: "data" });
  expect(sdk.isDecGuardError(error)).toBe(true);
  expect(sdk.isDecGuardError(error, "usage")).toBe(true);
  expect(sdk.isDecGuardError(error, "data")).toBe(false);
  expect(sdk.isDecGuardError(fromAnotherCopy, "data")).toBe(true);
  for (const other of [null, "usage", new Error("usage"), new sdk.BackendTimeout("slow")]) {
    expect(sdk.isDecGuardError(other)).toBe(false);
  }
});
