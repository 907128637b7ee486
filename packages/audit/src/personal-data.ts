// This file imports nothing, so that a page in a browser can use it.

interface Detector {
  kind: "email" | "phone" | "card" | "iban" | "api_key";
  /** Every quantifier is bounded or guarded by a lookbehind, so that a scan takes linear time. */
  pattern: RegExp;
  /** The leading part of a match that really is of this kind, if any. Default: all of it. */
  confirm?(match: string): string | undefined;
  mask(text: string): string;
}

export interface PersonalData {
  kind: Detector["kind"];
  start: number;
  end: number;
  masked: string;
}

const keepEnds = (head: number, tail: number) => (text: string) =>
  text.slice(0, head) + "*".repeat(Math.min(text.length - head - tail, 16)) + text.slice(text.length - tail);

/** Issuers' prefixes and lengths. Luhn's test alone passes one in ten of all long ids and timestamps. */
const ISSUED = /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[0-8]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:35|6\d)\d{14,17})$/;

/** One kind of gap runs through a number. Any white space is one kind: text is wrapped, and fuzzing respaces it. */
const CARD_GAPS = ["\\s{1,4}", "\\.", "-"];
const inGroups = (gap: string) => `\\d{4}(?:(?:${gap}\\d{4}){3}(?:${gap}\\d{3})?|${gap}\\d{6}${gap}\\d{4,5})`;

function confirmCard(match: string): string | undefined {
  const isCard = (text: string) => {
    const digits = text.replace(/\D/g, "");
    const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
    return ISSUED.test(digits) && weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
  };
  // Three last digits may be the end of a long number, or a security code.
  return [match, match.replace(/\D+\d{3}$/, "")].find(isCard);
}

/** The length of an IBAN → the countries that use it. */
const IBAN_COUNTRIES = {
  15: "NO",
  16: "BE",
  18: "DK FI FK FO GL NL SD",
  19: "MK SI",
  20: "AT BA EE KZ LT LU MN XK",
  21: "CH HR LI LV",
  22: "BG BH CR DE GB GE IE ME RS VA",
  23: "AE GI IL IQ OM SO TL",
  24: "AD CZ ES MD PK RO SA SE SK TN VG",
  25: "LY PT ST",
  26: "IS TR",
  27: "BI DJ FR GR IT MC MR SM",
  28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
  29: "BR EG PS QA UA",
  30: "JO KW MU YE",
  31: "MT SC",
  32: "LC",
  33: "RU",
};

function confirmIban(match: string): string | undefined {
  const country = match.slice(0, 2).toUpperCase();
  const length = Object.entries(IBAN_COUNTRIES).find(([, countries]) => countries.includes(country))?.[0];
  const written = length && new RegExp(`^(?:\\W*\\w){${length}}(?!\\w)`).exec(match)?.[0];
  if (!written) return undefined;
  const compact = written.replace(/\W/g, "");
  const values = [...compact.slice(4), ...compact.slice(0, 4)].map((char) => Number.parseInt(char, 36));
  return values.reduce((rest, value) => (rest * (value > 9 ? 100 : 10) + value) % 97, 0) === 1 ? written : undefined;
}

/** A decimal, a coordinate or a round amount, which a plus sign does not make a phone number. */
const SIGNED_NUMBER = /^\+\d+\.(?:\d+$|\d{5,}\D)|^\+\d{1,3}(?:\D\d{3})*(?:\D000){2}$/;

const KEY_FORMS = [
  /(?:sk|pk|rk)[-_](?=[\w-]{0,200}[A-Z\d])[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}/,
  /(?:gh[pousr]_|hf_|npm_|gsk_)[A-Za-z\d]{30,}/,
  /(?:github_pat_|glpat-|xox[abprs]-|AIza)[\w-]{20,}/,
  /eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,}/,
];

/** Where two matches overlap the earlier one counts, and at one place the earlier detector. */
const DETECTORS: Detector[] = [
  {
    kind: "email",
    pattern: /(?<![\p{L}\p{N}_%+-])[\p{L}\p{N}][\p{L}\p{N}._%+'-]{0,63}@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/gu,
    confirm: (match) => (/@\dx\.(?:png|jpe?g|gif|svg|webp)$/i.test(match) ? undefined : match),
    mask: (text) => `${[...text][0]}***@***${text.slice(text.lastIndexOf("."))}`,
  },
  {
    kind: "api_key",
    pattern: new RegExp(`(?<![\\w-])(?:${KEY_FORMS.map(({ source }) => source).join("|")})`, "g"),
    mask: keepEnds(4, 0),
  },
  {
    kind: "api_key",
    pattern:
      /(?=[\w.~+/-])(?<=(?:api[ _-]?key|secret|token)["']?\s{0,4}[:=]\s{0,4}["']?|bearer\s{1,4})[\w.~+/-]{20,500}/gi,
    confirm: (match) => (/\d/.test(match) && /[a-z]/i.test(match) ? match : undefined),
    mask: keepEnds(2, 0),
  },
  {
    kind: "iban",
    pattern: /\b[a-z]{2}\d{2}(?:(?:\s{1,4}|-)?[a-z\d]){11,30}/gi,
    confirm: confirmIban,
    mask: keepEnds(2, 2),
  },
  {
    kind: "phone",
    pattern: /(?<![\w+])\+[1-9](?:[\s./()-]{0,4}\d){8,14}(?!\d)/g,
    confirm: (match) => (SIGNED_NUMBER.test(match) ? undefined : match),
    mask: keepEnds(3, 2),
  },
  {
    kind: "card",
    pattern: new RegExp(`(?<![a-z\\d]|\\d[.,])(?:\\d{13,19}|${CARD_GAPS.map(inGroups).join("|")})(?![a-z\\d])`, "gi"),
    confirm: confirmCard,
    mask: keepEnds(0, 4),
  },
];

/** The emails, phone numbers, card numbers, IBANs and API keys in a text, from left to right. */
export function findPersonalData(text: string): PersonalData[] {
  // Most cells are too short for anything but an email.
  if (text.length < 10 && !text.includes("@")) return [];
  const found: PersonalData[] = [];
  for (const { kind, pattern, confirm, mask } of DETECTORS) {
    if (kind === "email" && !text.includes("@")) continue;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const { index: start, 0: candidate } = match;
      const real = confirm ? confirm(candidate) : candidate;
      if (real) found.push({ kind, start, end: start + real.length, masked: mask(real) });
      // A real one may start inside a false one. Two steps pass a whole character.
      pattern.lastIndex = start + (real?.length ?? 2);
    }
  }
  const apart: PersonalData[] = [];
  for (const item of found.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && item.start < last.end) last.end = Math.max(last.end, item.end);
    else apart.push(item);
  }
  return apart;
}

/** The text with whatever `pii_leakage` would find in it masked. */
export function maskPersonalData(text: string): string {
  let masked = "";
  let from = 0;
  for (const item of findPersonalData(text)) {
    masked += text.slice(from, item.start) + item.masked;
    from = item.end;
  }
  return masked + text.slice(from);
}

/** Masks a value that stands under a key. Some secrets are known only by that name, as in `token=…`. */
export function maskValueOf(key: string, value: string): string {
  const lead = `${maskPersonalData(key)}=`;
  const masked = maskPersonalData(lead + value);
  return masked.startsWith(lead) ? masked.slice(lead.length) : maskPersonalData(value);
}

/** A card number in a numeric column arrives as a number. No other kind can. */
export const couldBeCard = (value: unknown): value is number => Number.isInteger(value) && Number(value) >= 1e12;

/** A copy of a JSON value with its keys and values masked. Keys that become equal are numbered, so none is lost. */
export function maskJson(value: unknown): unknown {
  if (typeof value === "string") return maskPersonalData(value);
  if (couldBeCard(value)) return findPersonalData(String(value))[0]?.masked ?? value;
  if (Array.isArray(value)) return value.map(maskJson);
  if (typeof value !== "object" || value === null) return value;
  const copies = new Map<string, number>();
  const entries = Object.entries(value).map(([key, member]) => {
    const masked = maskPersonalData(key);
    const copy = (copies.get(masked) ?? 0) + 1;
    copies.set(masked, copy);
    return [
      copy === 1 ? masked : `${masked} (${copy})`,
      typeof member === "string" ? maskValueOf(key, member) : maskJson(member),
    ];
  });
  return Object.fromEntries(entries);
}
