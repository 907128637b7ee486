import { validateSettings } from "@decguard/backends";
import { expect, test } from "vitest";
import { z } from "zod";

const shape = { scale: z.number().default(20), heads: z.array(z.object({ size: z.int() })).optional() };
const shared = { provider: "p", model: "m", workers: 2 };

test("gives the settings without DecGuard's own keys, unless the schema asks for them", () => {
  expect(validateSettings(z.strictObject(shape), shared)).toEqual({ scale: 20 });
  expect(validateSettings(z.strictObject({ model: z.string() }), shared)).toEqual({ model: "m" });
  expect(validateSettings(z.looseObject({}), { ...shared, any: 1 })).toEqual({ any: 1 });
});

test.each([
  ["plain", z.object(shape)],
  ["strict", z.strictObject(shape)],
  ["transformed", z.object(shape).transform(({ scale }) => ({ factor: scale }))],
])("a %s object refuses unknown keys, with every other problem", (_, schema) => {
  expect(() => validateSettings(schema, { scale: 2 })).not.toThrow();
  const config = { ...shared, scael: 2, heads: [{ sise: 1 }] };
  const error = (() => {
    try {
      validateSettings(schema, config, { name: "large" });
    } catch (error) {
      return error;
    }
  })();
  expect(error.kind).toBe("contract");
  expect(error.message.split("\n").sort()).toEqual([
    "backends.large.heads[0].sise: unknown field; did you mean size?",
    "backends.large.heads[0].size: is required",
    "backends.large.scael: unknown field; did you mean scale?",
  ]);
});

test("looks into unions and records", () => {
  const schema = z.object({ by: z.record(z.string(), z.union([z.string(), z.object({ size: z.int().optional() })])) });
  expect(() => validateSettings(schema, { by: { a: "x", b: { sise: 1 } } })).toThrow(
    "backend.by.b.sise: unknown field",
  );
});

test("takes any Standard Schema that is synchronous", () => {
  const standard = (validate) => ({ "~standard": { version: 1, vendor: "test", validate } });
  const schema = standard(({ scale = 20 }) =>
    scale > 0 ? { value: { scale } } : { issues: [{ message: "too small", path: [{ key: "scale" }] }] },
  );
  expect(validateSettings(schema, shared)).toEqual({ scale: 20 });
  expect(() => validateSettings(schema, { scale: 0 })).toThrow("backend.scale: too small");
  expect(() => validateSettings(schema, { scael: 1 })).toThrow("backend.scael: unknown field; did you mean scale?");
  expect(() =>
    validateSettings(
      standard(async () => ({ value: {} })),
      {},
    ),
  ).toThrow("asynchronous");
});
