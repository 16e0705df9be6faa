// What trainers and workers leave on the server. BullMQ carries only references: weights and samples
// travel as bytes under keys of their own, so they neither swell as JSON nor linger in its event stream.
import { bytesOf } from '../base/bytes.ts';
import { VERSION } from '../node/package.ts';
import type { Job, JobInput, JobResult } from '../train/self-play.ts';
import { BUILD } from './build.ts';

export const QUEUE_VERSION = `${VERSION}+${BUILD}`;

export const PREFIX = 'quarto-zero';
/** Each build has its own queue, so no worker can take a job that it might play differently. */
export const QUEUE_NAME = `self-play-${QUEUE_VERSION}`;
/** How long any key outlasts its last use. */
export const KEEP_SECONDS = 600;

export const inputKey = (iterationId: string): string => `${PREFIX}:input:${iterationId}`;
export const resultsKey = (iterationId: string): string => `${PREFIX}:results:${iterationId}`;

/** A job as BullMQ holds it. */
export interface QueuedJob extends Job {
  readonly iterationId: string;
}

/** What all the jobs of an iteration share. */
export interface SharedInput extends Omit<JobInput, 'job'> {
  readonly run: string;
  readonly iteration: number;
}

export type Reply = JobResult | { readonly failure: string };

/** A line of JSON, then raw bytes. */
function frame(header: object, body: ArrayBufferView = new Uint8Array()): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), bytesOf(body)]);
}

function unframe<Header>(message: Buffer): [Header, ArrayBuffer] {
  const end = message.indexOf('\n');
  // The copy aligns the bytes.
  return [JSON.parse(message.toString('utf8', 0, end)), new Uint8Array(message.subarray(end + 1)).buffer];
}

export function encodeInput(input: SharedInput): Buffer {
  const { weights, ...snapshot } = input.snapshot;
  return frame({ ...input, snapshot }, weights);
}

export function decodeInput(message: Buffer): SharedInput {
  const [input, body] = unframe<SharedInput>(message);
  return { ...input, snapshot: { ...input.snapshot, weights: new Float32Array(body) } };
}

export function encodeReply(reply: Reply): Buffer {
  return 'samples' in reply ? frame({ ...reply, samples: reply.samples.length }, reply.samples) : frame(reply);
}

/** `undefined` for a message that is malformed or cut short. */
export function decodeReply(message: Buffer): Reply | undefined {
  try {
    const [header, body] = unframe<Omit<JobResult, 'samples'> & { samples: number; failure?: unknown }>(message);
    if (typeof header.failure === 'string') return { failure: header.failure };
    const samples = new Int32Array(body);
    return samples.length === header.samples ? { ...header, samples } : undefined;
  } catch {
    return undefined;
  }
}
