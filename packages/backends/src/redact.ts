import { isObject } from "@decguard/contracts/internal";

export const REDACTED = "[redacted]";

/** Takes credentials' values out of a text. */
export type Scrub = (text: string) => string;

export const keepText: Scrub = (text) => text;

const SECRET_NAME =
  /authori[sz]ation|cookie|secret|passw(or)?d|passphrase|credential|(api|access|private|subscription)[-_. ]?key|(token|bearer|jwt)$|^auth$/i;

/** `api_key`, `X-Auth-Token` and `clientSecret`, but not `input_tokens`. */
export const isSecretName = (name: string) => SECRET_NAME.test(name);

/** A shorter value, such as a version in a header, turns up by chance in any text. */
export const SHORTEST_SECRET = 4;

/** Finds each secret as it is, in the encodings in which servers echo it, and cut short by an ellipsis. */
export function scrubber(secrets: readonly string[]): Scrub {
  const forms = [...new Set(secrets.filter((secret) => secret.length >= SHORTEST_SECRET).flatMap(encodings))];
  if (forms.length === 0) return keepText;
  forms.sort((a, b) => b.length - a.length);
  const whole = new RegExp(forms.map((form) => form.replace(/[^\w]/g, plainOrEscaped)).join("|"), "gi");

  const longest = Math.max(...forms.map((form) => form.length));

  function withoutCutSecret(text: string): string {
    for (let length = Math.min(text.length, longest); length >= SHORTEST_SECRET; length--) {
      const end = text.slice(-length);
      if (forms.some((form) => form.startsWith(end))) return text.slice(0, -length) + REDACTED;
    }
    return text;
  }

  return (text) => {
    const scrubbed = text.replace(whole, REDACTED);
    return scrubbed.includes("…") ? scrubbed.split("…").map(withoutCutSecret).join("…") : scrubbed;
  };
}

/** A pattern for one character. Libraries differ in which characters they percent-encode. */
const plainOrEscaped = (character: string) => `(?:\\${character}|%${character.charCodeAt(0).toString(16)})`;

/** A plugin's setting whose name ends in `_env` names a credential, or maps to several, as a built-in provider's does. */
export function pluginScrubber(settings: object): Scrub {
  const variables = Object.entries(settings).flatMap(([name, value]) => {
    if (!name.endsWith("_env")) return [];
    return isObject(value) ? Object.values(value) : value;
  });
  const set = variables.filter((variable) => typeof variable === "string" && Object.hasOwn(process.env, variable));
  return scrubber(set.map((variable) => process.env[variable]?.trim() ?? ""));
}

/** The ways in which a server may write a secret. */
export function encodings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  // Inside a longer text, base64 spells a secret in three ways. The ends depend on its neighbours, and are left off.
  const base64 = [0, 1, 2].map((lead) =>
    Buffer.concat([Buffer.alloc(lead), bytes])
      .toString("base64")
      .slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3)),
  );
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ s: secret }).toString().slice(2),
    bytes.toString("hex"),
    ...base64.flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_")]),
  ];
}

/** A copy of a JSON object with no credential in it, and no value under a secret-looking key. */
export function redact(object: Record<string, unknown>, scrub: Scrub): Record<string, unknown> {
  function copy(value: unknown): unknown {
    if (typeof value === "string") return scrub(value);
    if (typeof value === "number") return scrub(String(value)) === REDACTED ? REDACTED : value;
    if (Array.isArray(value)) return value.map(copy);
    return isObject(value) ? redact(value, scrub) : value;
  }
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => {
      const isMeasure = typeof value === "number" && /token$/i.test(key);
      return [scrub(key), isSecretName(key) && !isMeasure ? REDACTED : copy(value)];
    }),
  );
}

/** A copy of some settings with no value under a secret-looking key. */
export const withoutSecrets = (settings: Record<string, unknown>) => redact(settings, keepText);
