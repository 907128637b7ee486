import { maskPersonalData } from "@decguard/audit/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { audit, findingOf, times } from "./support.js";

// Put together here, so that no scanner takes them for real keys.
const KEY = ["sk", "proj", "A1b2C3d4".repeat(3)].join("-");
const CLOUD_KEY = `AKIA${"EXAMPLE0".repeat(2)}`;

const SECRETS = [
  ["email", "kim.o'neil+bank@mail.example.org", "k***@***.org"],
  ["email", "zoë@exämple.de", "z***@***.de"],
  ["phone", "+44 20 7946 0958", "+44***********58"],
  ["phone", "+1 (202) 555-0143", "+1 ************43"],
  ["phone", "+442079460958", "+44********58"],
  ["card", "4111111111111111", "************1111"],
  ["card", "5555-5555-5555-4444", "***************4444"],
  ["card", "3782 822463 10005", "*************0005"],
  ["iban", "GB82 WEST 1234 5698 7654 32", "GB****************32"],
  ["iban", "de89370400440532013000", "de****************00"],
  ["api_key", KEY, "sk-p****************"],
  ["api_key", CLOUD_KEY, "AKIA****************"],
];

test.each(SECRETS)("%s %s is found, placed and masked", async (kind, secret, sample) => {
  const finding = await findingOf("pii_leakage", {
    inputs: [{ notes: ["none"] }, { notes: [`It is ${secret}, thanks`] }],
  });
  expect(finding.metadata.samples).toEqual([{ kind, field: "notes.0", sample, row: 2, place: "row 2" }]);
  expect(JSON.stringify(finding)).not.toContain(secret);
});

test.each([
  ["4111 1111 1111 1111 123 12/27", "***************1111 123 12/27"],
  ["in 2024 4111 1111 1111 1111.", "in 2024 ***************1111."],
  ["BE68 5390 0754 7034 and more", "BE***************34 and more"],
  ["4111  1111\t1111\n1111", "****************1111"],
  ["BE68\t5390  0754\n7034", "BE****************34"],
  ["+44  20\t7946\n0958", "+44************58"],
  ["Bearer\t0123456789abcdef0123456789", "Bearer\t01****************"],
  ["api_key=0123456789abcdef0123456789", "api_key=01****************"],
])("%s is masked among what stands beside it", (text, masked) => {
  expect(maskPersonalData(text)).toBe(masked);
});

test.each([
  "4111 1111 1111 1112",
  "0.4111111111111111",
  "1718000000000006",
  "order a4111111111111111f",
  "GB82 WEST 1234 5698 7654 33",
  "up +1234567.89 since 2024-01-05T10:00:00+01:00",
  "at +51.5073509 -0.1277583",
  "+100 000 000 users",
  "logo@2x.png, @handle and me@localhost",
  "sk-learn-is-a-library-for-python",
  "123e4567-e89b-12d3-a456-426614174000",
  "token: a-long-explanation-of-what-it-is",
])("%s is left alone", (text) => {
  expect(maskPersonalData(text)).toBe(text);
});

test("masking leaves no secret and no work, whatever stands around it", () => {
  const secret = fc.constantFrom(...SECRETS.map(([, text]) => text));
  const prose = fc.string({ unit: "grapheme", maxLength: 20 });
  fc.assert(
    fc.property(prose, secret, prose, secret, (before, first, between, second) => {
      const masked = maskPersonalData(`${before}; ${first}; ${between}\n${second}`);
      expect(masked).not.toContain(first);
      expect(masked).not.toContain(second);
      expect(maskPersonalData(masked)).toBe(masked);
    }),
    { seed: 1 },
  );
});

test.each(["a", "1", "a.", "a@", "+1 ", "sk-", "1111 ", "eyJ"])("a huge cell of %j is read to its end", (unit) => {
  expect(maskPersonalData(`${unit.repeat(100_000)}; 4111111111111111`).endsWith("*1111")).toBe(true);
});

test.each([
  { metadata: [{ card: 4111111111111111 }] },
  { inputs: [{ contacts: { "kim@example.com": true } }] },
  { inputs: ["clean"], protected: { owner: ["kim@example.com"] } },
])("%j holds personal data too", async (context) => {
  expect((await findingOf("pii_leakage", context)).flag).toBe("PII_LEAKAGE_RISK");
});

test("no other check's finding shows personal data either", async () => {
  const owner = times(100, (row) => (row % 2 ? "kim@example.com" : "kit@example.com"));
  const findings = await audit({ predicted: times(100, (row) => row % 2), protected: { owner } });
  expect(Object.keys(findings[0].metadata.groups)).toHaveLength(2);
  expect(JSON.stringify(findings)).not.toContain("example");
});
