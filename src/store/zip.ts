// The entries of a zip file as streams, since a dataset may be larger than memory.
import type { FileHandle } from 'node:fs/promises';
import { ReadableStream as NodeStream } from 'node:stream/web';
import {
  ERR_INVALID_CRC32,
  ERR_UNSUPPORTED_COMPRESSION,
  type FileEntry,
  Reader,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js';
import { InputError, messageOf } from '../base/errors.ts';

/** 1 January 1980, so that the same contents give the same bytes. */
const DATE = { rawLastModDate: 0x21_0000, extendedTimestamp: false };

export interface NewEntry {
  readonly name: string;
  readonly size: number;
  readonly chunks: AsyncIterable<Uint8Array>;
}

/** Uncompressed, one entry after another. */
export async function writeZip(file: FileHandle, entries: readonly NewEntry[], comment: string): Promise<void> {
  const sink = new WritableStream({ write: (chunk) => file.appendFile(chunk) });
  const zip = new ZipWriter(sink, { level: 0, useWebWorkers: false, ...DATE });
  for (const { name, size, chunks } of entries)
    await zip.add(name, { readable: NodeStream.from(chunks) as ReadableStream, size });
  await zip.close(Buffer.from(comment));
}

const DAMAGED = 'it is damaged, or not an .npz file';

/** Node's own `openAsBlob` gets the size of a file past 4 GB wrong. */
class FileReader extends Reader<FileHandle> {
  constructor(
    private readonly file: FileHandle,
    override size: number,
  ) {
    super(file);
  }

  override async readUint8Array(at: number, length: number): Promise<Uint8Array> {
    const { buffer, bytesRead } = await this.file.read(new Uint8Array(Math.min(length, this.size)), { position: at });
    return buffer.subarray(0, bytesRead);
  }
}

export async function readZip(file: FileHandle): Promise<{ entries: FileEntry[]; comment: string }> {
  const zip = new ZipReader(new FileReader(file, (await file.stat()).size), { checkCrc32: true, useWebWorkers: false });
  const entries = await zip.getEntries().catch(() => Promise.reject(new InputError(DAMAGED)));
  return { entries: entries.filter((entry) => !entry.directory), comment: Buffer.from(zip.comment).toString() };
}

async function* chunksOf(entry: FileEntry): AsyncGenerator<Uint8Array> {
  let pipe: TransformStreamDefaultController;
  const { readable, writable } = new TransformStream({
    start: (controller) => {
      pipe = controller;
    },
  });
  // A fault in the entry's header would otherwise leave the stream open.
  entry.getData(writable).catch((error) => pipe.error(error));
  try {
    yield* readable;
  } catch (error) {
    const faults = {
      [ERR_INVALID_CRC32]: `it is damaged: ${entry.filename} fails its checksum`,
      [ERR_UNSUPPORTED_COMPRESSION]: `${entry.filename} has a compression that numpy does not write`,
    };
    throw new InputError(faults[messageOf(error)] ?? DAMAGED);
  }
}

/** Gives an entry's next bytes at each call. The last call reads on to the end, where the checksum is checked. */
export function entryReader(entry: FileEntry): (length: number) => Promise<Buffer> {
  const chunks = chunksOf(entry);
  let [held, left] = [Buffer.alloc(0), entry.uncompressedSize];
  return async (length) => {
    left -= length;
    if (left < 0) throw new InputError(DAMAGED);
    const parts: Uint8Array[] = [held];
    for (let size = held.length; size < length || left === 0; ) {
      const { done, value } = await chunks.next();
      if (done) break;
      parts.push(value);
      size += value.length;
    }
    const bytes = Buffer.concat(parts);
    held = bytes.subarray(length);
    return bytes.subarray(0, length);
  };
}
