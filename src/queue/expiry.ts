// BullMQ keeps a queue's keys for ever, and each build has a queue. So they are set to expire, and renewed while in use.
import { setTimeout } from 'node:timers/promises';
import type { Connection } from './connection.ts';
import { KEEP_SECONDS, PREFIX, QUEUE_NAME } from './protocol.ts';

const RENEWAL_MS = 10_000;
/** A server that has gone away must not hold up the end of a command. */
const LAST_RENEWAL_MS = 1000;
const JOB_LISTS = ['wait', 'active'];
/** Beside these there is a key for each job, and there are locks, which expire by themselves. */
const QUEUE_KEYS = [...JOB_LISTS, 'stalled', 'marker', 'events', 'id', 'meta'];

const keyOf = (name: string): string => `${PREFIX}:${QUEUE_NAME}:${name}`;

export class KeyExpiry {
  readonly #timer = setInterval(() => this.#renewAll(), RENEWAL_MS).unref();

  constructor(private readonly connection: Connection) {}

  /** Puts off the expiry of the queue's own keys, and of those of these jobs. */
  async renew(jobIds: readonly string[]): Promise<void> {
    const commands = [...jobIds, ...QUEUE_KEYS].map((name) => ['expire', keyOf(name), KEEP_SECONDS]);
    await this.connection.redis.pipeline(commands).exec();
  }

  async end(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.race([this.#renewAll(), setTimeout(LAST_RENEWAL_MS, undefined, { ref: false })]);
  }

  /** Renews the jobs of every run, so that no list outlives a job that it names. */
  async #renewAll(): Promise<void> {
    const { connection } = this;
    if (connection.redis.status !== 'ready') return;
    try {
      const lists = await Promise.all(JOB_LISTS.map((list) => connection.redis.lrange(keyOf(list), 0, -1)));
      await this.renew(lists.flat());
    } catch (error) {
      connection.report(error);
    }
  }
}
