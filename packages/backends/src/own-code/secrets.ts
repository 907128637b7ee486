import { isSecretName, REDACTED, type Scrub, SHORTEST_SECRET, scrubber } from "../redact.js";
import { isCredentialName } from "../transport/url-rules.js";
import { unescaped, wordsOf } from "./shell-words.js";

const namesSecret = (name: string) =>
  isCredentialName(name) || /[-_](key|pass|pwd)$|^(pwd|pass|accountkey)$/i.test(name);

/** `--api-key-file` and `--token-env` say where a secret is, and so does `$TOKEN`. */
const isReference = (name: string, value: string) => /[-_](file|path|env)$/i.test(name) || /^\$[{(\w]/.test(value);

/** Each pattern finds a name and its value inside one word. */
const NAMED_VALUES = [
  /^-*([\w.-]+)=(.+)$/gs,
  // A connection string, such as `Server=x;Pwd=y`.
  /(?:^|[;\s])(\w+) *= *(\{[^}]*\}|[^;]+(?=;)|[^;\s]+)/g,
  /[?&]([\w.-]+)=([^&#\s]+)/g,
  /([\w-]+)"?: *"?(?:(?:Bearer|Basic|Token) +)?([^\s",}]+)/gi,
];
/** Each pattern finds what stands before a secret that is known by its form, and the secret. */
const BARE_SECRETS = [
  // The password in a URL.
  /:(\/\/[^\s/:@]*):([^\s/]+)@/g,
  // A key with a vendor's prefix.
  /\b()((?:sk-|hf_|gh[pos]_|github_pat_|xox[bp]-)[\w-]{16,})/g,
];

/** The name and password of `-u name:password`. `-u 1000:1000` and `-u C:\model.py` have none. */
const LOGIN = /^(?:-u|--(?:proxy-)?user|--auth)[ =]?([^\s:]+):(?![\\/]|\d{1,5}$)(.+)$/gis;

interface Named {
  /** The flag, variable or user that stands before the value. */
  name: string;
  value: string;
}

function namedIn(text: string, patterns: readonly RegExp[]): Named[] {
  const matches = patterns.flatMap((pattern) => [...text.matchAll(pattern)]);
  return matches.map(([, name = "", value = ""]) => ({ name, value }));
}

function secretsIn(command: string): Named[] {
  const words = wordsOf(command);
  return words.flatMap((word, index) => {
    const named = namedIn(word, NAMED_VALUES);
    const next = words[index + 1] ?? "";
    if (/^--?[\w-]+$/.test(word) && /^[^-]/.test(next)) named.push({ name: word.replace(/^-+/, ""), value: next });
    const [login] = [...namedIn(word, [LOGIN]), ...namedIn(`${word} ${next}`, [LOGIN])];
    return [
      ...(login ? [login] : []),
      ...named.filter(({ name, value }) => namesSecret(name) && !isReference(name, value)),
      ...namedIn(word, BARE_SECRETS),
      // The command line of `sh -c "…"` or `ssh host "…"`.
      ...(/\s/.test(word) && word.length < command.length ? secretsIn(word) : []),
    ];
  });
}

/** A shorter value of a variable that is named like a secret is more likely a switch, such as `true`. */
const SHORTEST_VARIABLE = 8;

function secretsOfEnvironment(): string[] {
  return Object.entries(process.env).flatMap(([name, value = ""]) => {
    const isSecret = (isSecretName(name) || /_(KEY|PASS|PWD)$/.test(name)) && !isReference(name, value);
    const secrets = isSecret ? [value] : namedIn(value, BARE_SECRETS).map((found) => found.value);
    return secrets.filter((secret) => secret.length >= SHORTEST_VARIABLE);
  });
}

/** Takes out the secrets that the environment holds at this moment, any of which the user's code can read. */
export function environmentScrubber(): Scrub {
  return scrubber(secretsOfEnvironment());
}

/**
 * Takes out the secrets in a command line, and those of the environment, which the shell may have put there. It leaves
 * the shortest, which turn up by chance in any text.
 */
export function longSecretScrubber(command: string): Scrub {
  const written = secretsIn(command).map(({ value }) => value);
  return scrubber([...written, ...written.map(unescaped), ...secretsOfEnvironment()]);
}

/** As `longSecretScrubber`, and takes out a short secret too where it follows its name. */
export function commandScrubber(command: string): Scrub {
  const scrubLong = longSecretScrubber(command);
  const short = secretsIn(command).filter(({ value }) => value.length < SHORTEST_SECRET);
  if (short.length === 0) return scrubLong;
  const pattern = new RegExp(short.map(afterItsName).join("|"), "g");
  return (text) => scrubLong(text).replace(pattern, REDACTED);
}

function afterItsName({ name, value }: Named): string {
  const literal = (text: string) => text.replace(/\W/g, "\\$&");
  // Quotes, an equals sign or a colon stand between the two, and in a header perhaps a scheme such as `Bearer`.
  return String.raw`(?<=${literal(name)}(?:[\s"'\\=:]{1,8}|:\W{0,4}\w+ +))${literal(value)}(?!\w)`;
}
