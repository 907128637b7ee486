// Reads the built declaration files. TypeScript has no compiler API, but it starts each statement at a line's start.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const DECLARATION = /^(?:export )?(?:declare )?(?:abstract )?(?:class|interface|type|function|const) (\w+)/;

function statementsOf(file) {
  const source = readFileSync(file, "utf8").replace(/^ *\/\*\*.*?\*\/\n/gms, "");
  return source.split(/\n(?=[a-z])/).map((statement) => statement.trim());
}

/** The file behind a specifier, or nothing for a third party's. */
function fileOf(specifier, importer) {
  if (specifier.startsWith(".")) return join(dirname(importer), specifier.replace(/\.js$/, ".d.ts"));
  const [scope, name, ...subpath] = specifier.split("/");
  return scope === "@decguard" ? join("packages", name, "dist", `${subpath.at(-1) ?? "index"}.d.ts`) : undefined;
}

/** The names that a file imports or exports from other files. */
function linksOf(file) {
  return statementsOf(file).flatMap((statement) => {
    const [, allTypes, list, specifier] = /^(?:im|ex)port (type )?\{(.*)\} from "(.*)";$/.exec(statement) ?? [];
    return [...(list ?? "").matchAll(/(type )?(\w+)(?: as (\w+))?/g)].map(([, type, original, name = original]) => ({
      name,
      original,
      isType: Boolean(allTypes ?? type),
      from: fileOf(specifier, file),
    }));
  });
}

/** What `name` means in `file`, or nothing if DecGuard does not declare it. */
function declarationOf(name, file) {
  if (!file) return undefined;
  const statements = statementsOf(file);
  const own = statements.filter((statement) => DECLARATION.exec(statement)?.[1] === name);
  if (own.length > 0) return { id: `${name} in ${file}`, name, file, text: own.join("\n") };
  const link = linksOf(file).find((link) => link.name === name);
  if (link) return declarationOf(link.original, link.from);
  const wholesale = statements.flatMap((statement) => /^export \* from "(.*)"/.exec(statement)?.[1] ?? []);
  return wholesale.map((specifier) => declarationOf(name, fileOf(specifier, file))).find(Boolean);
}

/** A package's public names, each with its declaration. */
export function exportsOf(packageName) {
  const index = fileOf(`@decguard/${packageName}`);
  return linksOf(index).map(({ name, isType }) => ({ name, isType, declaration: declarationOf(name, index) }));
}

/** DecGuard's own types that a declaration refers to. */
export function mentionsOf({ text, file }) {
  const references = text.matchAll(/import\("(.*?)"\)\.(\w+)|".*?"|\b([A-Z]\w*)/g);
  return [...references].flatMap(([, specifier, imported, name]) => {
    if (specifier) return declarationOf(imported, fileOf(specifier, file)) ?? [];
    return (name && declarationOf(name, file)) ?? [];
  });
}
