import { crc32 } from "node:zlib";
import { mixBits, sumOf } from "@decguard/metrics/internal";
import type { Logged } from "../records/record.js";
import { joinCrcs } from "./crc-join.js";

/**
 * What a file held, after unpacking. Its bytes are cut into blocks that end at 64, 128, 256 and so on, so a file that
 * has grown still has the whole blocks that it had before. Each block has a CRC-32, which costs a quarter of what
 * SHA-256 does and, unlike it, can be put together from ranges that several threads read.
 */
export interface Fingerprint {
  bytes: number;
  /** Eight hex digits for each block. */
  checksums: string;
  /** Whether its first lines are so many and so unlike that no other log would begin with them by chance. */
  varied: boolean;
  /**
   * A checksum of its counted records, which is the same in any format and order. It is left out when they are so
   * few or so alike that another log could give it by chance.
   */
  records?: number | undefined;
}

/** What one piece of a file adds to the fingerprint. It can be posted from a worker. */
export interface PieceSums {
  /** The piece's share of each block that it touches. A block is known by its end. */
  shares: { blockEnd: number; bytes: number; crc: number }[];
  /** Its share of the file's first bytes, a character for each. */
  head: string;
  /** The sum of its records' hashes. */
  records: number;
  /** A bit for each kind of record that it has. A record's kind is the lowest bits of its hash. */
  kinds: number;
}

const FIRST_BLOCK_BYTES = 64;
const CHECKSUM_DIGITS = 8;
const HEAD_BYTES = 4096;
const FEWEST_VARIED_LINES = 8;
/** It takes about 50 distinct records to show this many kinds. */
const KINDS = 16;
const EVERY_KIND = 2 ** KINDS - 1;
/** Sums of hashes start again from here, so that they stay exact. */
const SUM_LIMIT = 2 ** 52;

const wrapped = (sum: number) => (sum < SUM_LIMIT ? sum : sum - SUM_LIMIT);

/** Only what every format keeps goes into the hash: numbers in single precision, and the time in seconds. */
export function sumRecord(sums: PieceSums, { selected, confidence = 0, latency = 0, time = 0 }: Logged): void {
  const ofAnswer = mixBits(mixBits(selected) ^ (Math.fround(confidence) * 2 ** 30));
  const hash = mixBits(mixBits(ofAnswer ^ (Math.fround(latency) * 2 ** 10)) ^ (time / 1000)) >>> 0;
  sums.records = wrapped(sums.records + hash);
  sums.kinds |= 1 << (hash % KINDS);
}

/** Sums the bytes of a piece as they are read. */
export class PieceSummer {
  readonly sums: PieceSums = { shares: [], head: "", records: 0, kinds: 0 };
  #position: number;

  /** `start` is the piece's place in its file. */
  constructor(start: number) {
    this.#position = start;
  }

  add(bytes: Uint8Array): void {
    if (this.#position < HEAD_BYTES) {
      this.sums.head += Buffer.from(bytes.subarray(0, HEAD_BYTES - this.#position)).toString("latin1");
    }
    for (let rest = bytes; rest.length > 0; ) {
      const share = this.#openShare();
      const taken = rest.subarray(0, share.blockEnd - this.#position);
      share.crc = crc32(taken, share.crc);
      share.bytes += taken.length;
      this.#position += taken.length;
      rest = rest.subarray(taken.length);
    }
  }

  #openShare(): PieceSums["shares"][number] {
    const last = this.sums.shares.at(-1);
    if (last && this.#position < last.blockEnd) return last;
    const share = { blockEnd: FIRST_BLOCK_BYTES, bytes: 0, crc: 0 };
    while (share.blockEnd <= this.#position) share.blockEnd *= 2;
    this.sums.shares.push(share);
    return share;
  }
}

/** `pieces` are those of one file, in its order. */
export function fingerprintOf(pieces: readonly PieceSums[]): Fingerprint {
  const shares = pieces.flatMap((piece) => piece.shares);
  const blocks = new Map<number, number>();
  for (const { blockEnd, bytes, crc } of shares) {
    const before = blocks.get(blockEnd);
    blocks.set(blockEnd, before === undefined ? crc : joinCrcs(before, crc, bytes));
  }
  const hasEveryKind = pieces.reduce((all, { kinds }) => all | kinds, 0) === EVERY_KIND;
  return {
    bytes: sumOf(shares.map((share) => share.bytes)),
    checksums: [...blocks.values()].map((crc) => crc.toString(16).padStart(CHECKSUM_DIGITS, "0")).join(""),
    varied: isVaried(pieces.map((piece) => piece.head).join("")),
    ...(hasEveryKind && { records: pieces.reduce((sum, { records }) => wrapped(sum + records), 0) }),
  };
}

/** Most lines must be distinct. A few long ones that fill the head say as much as many short ones. */
function isVaried(head: string): boolean {
  const lines = head.split(/[\r\n]+/);
  const isEnough = lines.length > FEWEST_VARIED_LINES || head.length === HEAD_BYTES;
  return isEnough && new Set(lines).size > lines.length / 2;
}

/** The checksums of the first block, of the first two and so on, up to all of them. */
export function startsOf({ checksums }: Fingerprint): string[] {
  const blocks = Math.floor(checksums.length / CHECKSUM_DIGITS);
  return Array.from({ length: blocks }, (_, block) => checksums.slice(0, (block + 1) * CHECKSUM_DIGITS));
}

/** The checksums that stay as they are when the file grows: those of every block but the last. */
export function lastingStartOf({ checksums }: Fingerprint): string {
  return checksums.slice(0, -CHECKSUM_DIGITS);
}
