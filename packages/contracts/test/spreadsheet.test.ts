import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { markAsText, spreadsheetCsv, withoutTextMark } from "../src/files/table/spreadsheet.js";

describe("a file for a spreadsheet", () => {
  const formulas = ["=1+1", "+49 30", "-2", "@SUM(A1)", "\t=1", " =1", "＝1", "#N/A", "'quoted"];
  const numbers = ["007", "123456789012", "1e5", "1.50", "1,5", "50%", "$5", "(5)", "TRUE"];
  const dates = ["2026-03-01", "3/4", "9:30 PM", "MARCH1", "1-Sep", "2026-03-01T09:30:00Z"];

  it.each([...formulas, ...numbers, ...dates])("marks %j as text", (text) => {
    expect(markAsText(text)).toBe(`'${text}`);
  });

  it.each(["42", "req-7", "decision-1", "e5", "550e8400-e29b-41d4-a716-446655440000", "2 cats", "may", ""])(
    "leaves %j as it is",
    (text) => expect(markAsText(text)).toBe(text),
  );

  it("gives every text back", () => {
    const text = fc.string({ unit: fc.constantFrom(..."'=0 1e-a.") });
    fc.assert(
      fc.property(text, (value) => withoutTextMark(markAsText(value)) === value),
      { seed: 1, numRuns: 2000 },
    );
    expect(withoutTextMark("'tis")).toBe("'tis");
  });

  it("quotes what could split a cell, and writes numbers as numbers", () => {
    const rows = [
      ["a", "b", "c"],
      ['say "x", y', "a;b\nc", "=A1"],
      [-0.5, null, true],
    ];
    expect(spreadsheetCsv(rows)).toBe(`a,b,c\n"say ""x"", y","a;b\nc",'=A1\n-0.5,,true\n`);
  });

  it("tells Excel of UTF-8 where that matters", () => {
    expect(spreadsheetCsv([["größe"]])).toBe("\uFEFFgröße\n");
  });
});
