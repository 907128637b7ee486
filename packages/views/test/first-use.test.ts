import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const STATIC_IMPORT = /^(?:import |} from )(?:.* from )?"(.+)";$/gm;

/** The code of a built file, and of all that it loads at once from its own package. */
function loadedWith(file) {
  const code = readFileSync(new URL(`../dist/${file}`, import.meta.url), "utf8");
  const own = [...code.matchAll(STATIC_IMPORT)].map(([, path]) => path).filter((path) => path.startsWith("./"));
  return [code, ...own.map(loadedWith)].join("\n");
}

test("the code of the page and its diff library load only on first use", () => {
  const atOnce = loadedWith("internal.js");
  const [, later] = /import\("(\.\/.+?)"\)/.exec(atOnce);
  for (const ofPage of ['from "diff"', "function testPage", "function bodyMarkup"]) {
    expect(atOnce).not.toContain(ofPage);
    expect(loadedWith(later)).toContain(ofPage);
  }
});
