import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

/** A name in this snapshot is a promise: add to it with care, and never remove from it. */
test("each package's public exports", async () => {
  const sections = [];
  for (const name of readdirSync("packages").filter((name) => existsSync(`packages/${name}/src/index.ts`))) {
    const source = readFileSync(`packages/${name}/src/index.ts`, "utf8");
    const listed = [...source.matchAll(/export (type )?\{(.*?)\}/gs)].flatMap(([, allTypes = "", names]) =>
      names.split(",").flatMap((entry) => (entry.trim() ? allTypes + entry.trim() : [])),
    );
    const values = listed.filter((entry) => !entry.startsWith("type "));
    expect(Object.keys(await import(`../packages/${name}/src/index.ts`)).sort()).toEqual(values.sort());
    expect(source.replace(/export (type )?\{.*?\} from ".*?";/gs, "").trim()).toBe("");
    sections.push([`@decguard/${name}`, ...listed.sort()].join("\n  "));
  }
  await expect(`${sections.join("\n")}\n`).toMatchFileSnapshot("fixtures/exports.txt");
});
