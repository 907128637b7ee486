import { fieldReader, fieldsUnder } from "@decguard/contracts/internal";
import { expect, test } from "vitest";

test.each([
  ["data.text", { data: { text: "a" } }, "a"],
  ["messages.0.content", { messages: [{ content: "a" }, { content: "b" }] }, "a"],
  ["messages.-1.content", { messages: [{ content: "a" }, { content: "b" }] }, "b"],
  ["data.text", { "data.text": "exact", data: { text: "nested" } }, "exact"],
  ["data.text", { "data.text": null, data: { text: "nested" } }, null],
  ["attributes.model.name", { attributes: { "model.name": "exact", model: { name: "nested" } } }, "exact"],
  ["a.b.c", { "a.b": { d: 1 }, a: { b: { c: 2 } } }, 2],
  ["cell.labels.-1", { cell: '{"labels": ["a", "b"]}' }, "b"],
  ["cell", { cell: '{"a": 1}' }, '{"a": 1}'],
  ["list.length", { list: [1] }, undefined],
  ["list.-2", { list: [1] }, undefined],
  ["list.", { list: [1] }, undefined],
  ["text.0", { text: "abc" }, undefined],
  ["data.constructor", { data: {} }, undefined],
  ["__proto__", {}, undefined],
])("%s in %j is %j", (name, row, value) => {
  expect(fieldReader(name)(row)).toEqual(value);
});

test.each([
  ['{"a": 1', "not valid JSON"],
  ['{"a": 1, "a": 2}', 'the key "a" is repeated'],
])("a path into the text %s finds nothing, and says why", (cell, why) => {
  const faults = [];
  expect(fieldReader("cell.a", (fault) => faults.push(fault))({ cell })).toBeUndefined();
  expect(faults).toEqual([expect.stringContaining(why)]);
});

test("a name may stand for a field with its dots, or lead into a shorter one", () => {
  expect(fieldsUnder("a.b.c")).toEqual(["a.b.c", "a.b", "a"]);
});
