import { ExactSum } from "@decguard/metrics/internal";
import fc from "fast-check";
import { expect, test } from "vitest";

const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
const check = (property) => fc.assert(property, { seed: 1, numRuns: 500 });

function sumOf(values) {
  const sum = new ExactSum();
  for (const value of values) sum.add(value);
  return sum;
}

test("two terms round as the hardware rounds them", () => {
  const near = fc.double({ min: -4, max: 4, noNaN: true });
  for (const term of [finite, near]) check(fc.property(term, term, (a, b) => sumOf([a, b]).value === a + b));
});

test("terms that cancel leave no trace, however large", () => {
  check(
    fc.property(fc.array(finite), finite, (noise, kept) => {
      return sumOf([...noise, kept, ...noise.map((value) => -value)]).value === kept;
    }),
  );
});

test("order, splitting and storage change neither state nor value", () => {
  check(
    fc.property(fc.array(fc.double()), fc.array(fc.double()), (left, right) => {
      const whole = sumOf([...left, ...right]);
      const merged = ExactSum.fromJSON(sumOf(right.toReversed()).toJSON());
      merged.merge(sumOf(left.toSorted()));
      expect([merged.toJSON(), merged.value]).toEqual([whole.toJSON(), whole.value]);
    }),
  );
});

test("the mean of equal values is that value", () => {
  check(fc.property(finite, fc.integer({ min: 1, max: 50 }), (x, n) => sumOf(Array(n).fill(x)).dividedBy(n) === x));
});

test.each([1 - 2 ** -53, -(2 ** 53 - 1)])("millions of %d carry without loss", (value) => {
  const sum = new ExactSum();
  for (let index = 0; index < 2 ** 22; index++) sum.add(value);
  expect(sum.value).toBe(value * 2 ** 22);
});

test.each([
  [[], "0"],
  [[-0], "0"],
  [[-1, -0.5], "-3p-1"],
  [[255, 1], "1p8"],
  [[1, Infinity], "Infinity"],
  [[Infinity, -Infinity], "NaN"],
])("the state of %j is %s", (values, state) => expect(sumOf(values).toJSON()).toBe(state));

test.each(["", "1.5", "1p-2000", "1p99999999999", "zp0"])("the state %j is refused", (state) => {
  expect(() => ExactSum.fromJSON(state)).toThrow("is not an exact sum");
});
