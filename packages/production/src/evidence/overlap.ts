import { posix } from "node:path";
import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, liveNameOf, valueFor } from "@decguard/contracts/internal";
import { groupBy, pairsOf } from "@decguard/metrics/internal";
import { lastingStartOf, startsOf } from "../reading/fingerprint.js";
import { STDIN } from "../reading/sources.js";
import type { Tallies } from "../tallies/log-tally.js";
import type { DatasetFile } from "./dataset.js";

/** Two files that hold the same records. */
export interface Overlap {
  file: DatasetFile;
  twin: DatasetFile;
  /** `file` has the bytes of `twin`, has those and more at its end, or has its records in another format or order. */
  kind: "copy" | "grown" | "converted";
}

interface Part {
  name: string;
  evidence: { dataset: { files: DatasetFile[] }; tallies: Tallies };
}

/** The overlaps that fingerprints show. A file with no record overlaps nothing. */
export function* overlapsIn(files: readonly DatasetFile[]): Generator<Overlap> {
  const printed = files.flatMap((file) => {
    const print = file.fingerprint;
    return print && file.n_records > 0 ? [{ file, print }] : [];
  });
  for (const alike of groupBy(printed, ({ print }) => `${print.bytes} ${print.checksums}`).values()) {
    for (const [twin, { file, print }] of pairsOf(alike)) {
      // Two small partitions that came through a pipe can be alike and still be two.
      if (print.varied || !isPipe(file) || !isPipe(twin.file)) yield { file, twin: twin.file, kind: "copy" };
    }
  }
  const byLastingStart = groupBy(printed, ({ print }) => lastingStartOf(print));
  for (const { file, print } of printed) {
    for (const twin of startsOf(print).flatMap((start) => byLastingStart.get(start) ?? [])) {
      if (twin.print.bytes >= print.bytes) continue;
      // Logs whose records are all alike begin alike too, so there the path has to agree as well.
      if (twin.print.varied || mayBeOnePath(file, twin.file)) yield { file, twin: twin.file, kind: "grown" };
    }
  }
  const summed = printed.filter(({ print }) => print.records !== undefined);
  for (const alike of groupBy(summed, ({ print }) => print.records).values()) {
    for (const [twin, { file, print }] of pairsOf(alike)) {
      if (print.checksums !== twin.print.checksums) yield { file, twin: twin.file, kind: "converted" };
    }
  }
}

const RELATIONS = {
  copy: "has the same content as",
  grown: "begins with the records of",
  converted: "has the same answers as",
};

export function describeOverlap({ file, twin, kind }: Overlap): string {
  if (kind === "grown" && file.path === twin.path) return `${nameOf(file)} was read before and after it grew`;
  return `${nameOf(file)} ${RELATIONS[kind]} ${nameOf(twin)}`;
}

/**
 * Throws when two parts counted the same file. Left to the verdict, which warns of them, are what one part counted
 * twice by itself, files of unrelated names that only begin alike, and files that agree only in their answers.
 */
export function requireCountedOnce(parts: readonly Part[]): void {
  // Each file is copied, as one part may be given twice.
  const partOf = new Map(parts.flatMap((part) => part.evidence.dataset.files.map((file) => [{ ...file }, part])));
  // Pipes come last, so that the message names two files where it can.
  const files = [...partOf.keys()].sort((a, b) => Number(isPipe(a)) - Number(isPipe(b)));
  for (const overlaps of [overlapsIn(files), overlapsWithoutFingerprints(partOf)]) {
    for (const { file, twin, kind } of overlaps) {
      const part = valueFor(partOf, file);
      const other = valueFor(partOf, twin);
      const isSure = kind === "copy" || (kind === "grown" && mayBeOneLog(file, twin));
      if (part === other || !isSure) continue;
      const which = file.path === twin.path && kind === "copy" ? nameOf(file) : describeOverlap({ file, twin, kind });
      const advice = kind === "grown" ? "keep only the later part" : "leave one out";
      throw new DecGuardError("report", `${part.name} counts the same files as ${other.name}: ${which}; ${advice}`);
    }
  }
}

/** Of a file that 0.1.0 counted, only the path, size and count are known, and the tallies if it was counted alone. */
function* overlapsWithoutFingerprints(partOf: Map<DatasetFile, Part>): Generator<Overlap> {
  const files = [...partOf.keys()].filter((file) => file.n_records > 0 && !isPipe(file));
  if (files.every((file) => file.fingerprint)) return;
  function ownTallies(file: DatasetFile): string | undefined {
    const { dataset, tallies } = valueFor(partOf, file).evidence;
    // Which further parts a tally has depends on the release and on the gates.
    return dataset.files.length === 1
      ? canonicalJson([tallies.selected, { ...tallies.overall, parts: {} }])
      : undefined;
  }
  for (const alike of groupBy(files, (file) => `${file.bytes} ${file.n_records}`).values()) {
    for (const [twin, file] of pairsOf(alike)) {
      if (file.fingerprint && twin.fingerprint) continue;
      const ours = ownTallies(file);
      const theirs = ownTallies(twin);
      if (ours && theirs ? ours === theirs : mayBeOnePath(file, twin)) yield { file, twin, kind: "copy" };
    }
  }
}

const isPipe = ({ path }: DatasetFile) => path === STDIN;
const nameOf = (file: DatasetFile) => (isPipe(file) ? "standard input" : file.path);

/** Parts may be counted from different folders, so it is enough that one path ends in the other. */
function mayBeOnePath(a: DatasetFile, b: DatasetFile): boolean {
  if (isPipe(a) || isPipe(b)) return false;
  return tailOf(a).endsWith(tailOf(b)) || tailOf(b).endsWith(tailOf(a));
}

/** Whether `later` may be the log `earlier`, under its own name or the one that rotation gave it. */
function mayBeOneLog(later: DatasetFile, earlier: DatasetFile): boolean {
  return mayBeOnePath(later, earlier) || mayBeOnePath({ ...later, path: liveNameOf(later.path) }, earlier);
}

const tailOf = ({ path }: DatasetFile) => posix.join("/", path.replaceAll("\\", "/"));
