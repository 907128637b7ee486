/** `; did you mean x?` for the one name that `word` begins, or else for the closest. It is empty when none is close. */
async function suggestion(word: string, names: readonly string[]): Promise<string> {
  const [begun, ...rivals] = names.filter((name) => name.startsWith(word));
  if (begun && rivals.length === 0) return `; did you mean ${begun}?`;
  const { didYouMean } = await import("@decguard/sdk/internal");
  return didYouMean(word, names);
}

/** The words before `--`, after which nothing is a flag. */
export const beforeSeparator = (argv: string[]) => (argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv);

/** Names the first flag that is not among `known`. Clipanion names it only if the line can be read in just one way. */
export async function unknownFlag(argv: string[], known: readonly string[]): Promise<string | undefined> {
  const flags = beforeSeparator(argv).flatMap((word) => /^-+[a-z][^=]*/i.exec(word) ?? []);
  const unknown = flags.find((flag) => !known.includes(flag));
  if (unknown === undefined) return undefined;
  // Every short flag is one letter away from every other, so only long ones are suggested.
  const long = known.filter((name) => name.startsWith("--"));
  return `unknown flag ${unknown}${await suggestion(unknown, long)}`;
}

/** Names a switch that was given a value, as in `--all=true`. Only a switch has a `--no-` form. */
export function switchWithValue(argv: string[], known: readonly string[]): string | undefined {
  const flags = beforeSeparator(argv).flatMap((word) => /^--[\w-]+(?==)/.exec(word) ?? []);
  const given = flags.find((flag) => known.includes(flag.replace("--", "--no-")));
  return given && `${given} takes no value; write ${given} or ${given.replace("--", "--no-")}`;
}
