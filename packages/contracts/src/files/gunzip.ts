import { createGunzip, type Gunzip } from "node:zlib";

/**
 * Unpacks every member of a gzip file. Node's own stream ends without a word at the first zero byte after a member,
 * whatever follows it. Here zeros are passed over as padding, and what follows them must be gzip again.
 */
export async function* gunzip(chunks: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    let start: Uint8Array | undefined = new Uint8Array();
    while (start) {
      const rest: Uint8Array = yield* unpackUntilPadding(start, chunks);
      start = await afterPadding(rest, chunks);
    }
  } finally {
    // This is not awaited, as it queues behind a read, and a pipe may stay silent for ever.
    chunks.return(undefined).catch(() => {});
  }
}

/** Returns the bytes that were taken from `chunks` and not unpacked. */
async function* unpackUntilPadding(
  start: Uint8Array,
  chunks: AsyncIterator<Uint8Array>,
): AsyncGenerator<Uint8Array, Uint8Array> {
  const stream = createGunzip({ chunkSize: 65_536 });
  let last = start;
  let given = 0;

  // One chunk is written at a time, so whatever the stream leaves over is the end of the last one.
  async function feed(): Promise<void> {
    for (;;) {
      given += last.length;
      await write(stream, last);
      if (stream.destroyed || stream.bytesWritten < given) return;
      const next = await chunks.next();
      if (next.done) return void stream.end();
      last = next.value;
    }
  }

  feed().catch((error) => stream.destroy(error));
  yield* stream;
  return last.subarray(last.length - (given - stream.bytesWritten));
}

/** An error reaches whoever reads the stream, so it is not passed on here. */
function write(stream: Gunzip, chunk: Uint8Array): Promise<unknown> {
  return new Promise((done) => stream.write(chunk, done));
}

/** The bytes from the first that is not zero, or undefined when there are only zeros up to the end. */
async function afterPadding(start: Uint8Array, chunks: AsyncIterator<Uint8Array>): Promise<Uint8Array | undefined> {
  for (let chunk = start; ; ) {
    const first = chunk.findIndex((byte) => byte !== 0);
    if (first >= 0) return chunk.subarray(first);
    const next = await chunks.next();
    if (next.done) return undefined;
    chunk = next.value;
  }
}
