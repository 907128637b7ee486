import { judgeLimit } from "@decguard/metrics/internal";
import { expect, test } from "vitest";

const judge = (question) => judgeLimit({ comparison: ">=", limit: 0.9, level: "requirement", ...question });

test.each([
  [0.95, [0.92, 0.98], false, "pass pass pass"],
  [0.95, [0.9, 0.98], false, "pass pass pass"],
  [0.95, [0.85, 0.98], true, "pass warn fail"],
  [0.88, [0.85, 0.92], true, "fail fail fail"],
  [0.8, [0.75, 0.85], false, "fail fail fail"],
  [0.95, null, false, "pass pass pass"],
  [null, [0, 1], false, "fail fail fail"],
  [Number.NaN, null, false, "fail fail fail"],
])("%d in %j against a limit of 0.9", (value, interval, uncertain, statuses) => {
  ["point", "warn", "fail"].forEach((onUncertain, index) => {
    const status = statuses.split(" ")[index];
    const mirrored = { value: value && -value, interval: interval && [-interval[1], -interval[0]] };
    expect(judge({ value, interval, onUncertain })).toEqual({ status, uncertain });
    expect(judge({ ...mirrored, comparison: "<=", limit: -0.9, onUncertain })).toEqual({ status, uncertain });
    expect(judge({ value, interval, onUncertain, level: "warning" }).status).toBe(status.replace("fail", "warn"));
  });
});

test("rounding does not break a limit, but a real miss does", () => {
  expect(judge({ value: 1 - 0.07, limit: 0.93 }).status).toBe("pass");
  expect(judge({ value: 0.93 - 1e-10, limit: 0.93 }).status).toBe("fail");
});

test("an interval that is open above never proves an upper limit", () => {
  const question = { value: 10, interval: [5, null], comparison: "<=", limit: 1e9, onUncertain: "fail" };
  expect(judge(question)).toEqual({ status: "fail", uncertain: true });
});
