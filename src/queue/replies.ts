// An iteration's replies stay on the server until it ends, so a trainer that was killed can read them all again.
import type { Redis } from 'ioredis';
import { decodeReply, KEEP_SECONDS, type Reply, resultsKey } from './protocol.ts';

const REPLIES_AT_ONCE = 256;

export async function sendReply(redis: Redis, iterationId: string, message: Buffer): Promise<void> {
  const key = resultsKey(iterationId);
  await Promise.all([redis.xadd(key, '*', 'reply', message), redis.expire(key, KEEP_SECONDS)]);
}

export class ReplyStream {
  #lastRead = '0';

  constructor(
    private readonly redis: Redis,
    private readonly iterationId: string,
  ) {}

  /** Some of the replies that have not been read; `undefined` stands for a malformed one. */
  async read(waitSeconds: number): Promise<(Reply | undefined)[]> {
    const from = ['STREAMS', resultsKey(this.iterationId), this.#lastRead] as const;
    const found = await (waitSeconds > 0
      ? this.redis.xreadBuffer('COUNT', REPLIES_AT_ONCE, 'BLOCK', 1000 * waitSeconds, ...from)
      : this.redis.xreadBuffer('COUNT', REPLIES_AT_ONCE, ...from));
    const entries = found?.[0][1] ?? [];
    this.#lastRead = entries.at(-1)?.[0].toString() ?? this.#lastRead;
    return entries.map(([, [, message]]) => decodeReply(message));
  }
}
