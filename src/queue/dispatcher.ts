// Self-play on other machines, through Redis and BullMQ. This is the trainer's side: it uploads an iteration's weights,
// posts its jobs and collects the games. Only the trainer knows which games are missing, so it posts lost jobs again.
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { sha256 } from '../node/hash.ts';
import type { Job } from '../train/self-play.ts';
import type { Dispatcher, SelfPlayJobs } from '../train/self-play-jobs.ts';
import { parseAddress } from './address.ts';
import { Connection, type Log, SELF } from './connection.ts';
import { KeyExpiry } from './expiry.ts';
import {
  encodeInput,
  inputKey,
  KEEP_SECONDS,
  PREFIX,
  QUEUE_NAME,
  type QueuedJob,
  type Reply,
  resultsKey,
} from './protocol.ts';
import { ReplyStream } from './replies.ts';

/** The most jobs that one run has on the server. */
const WINDOW = 2048;
/** After this long without a result, the trainer looks for lost jobs and for workers. */
const QUIET_SECONDS = 1;
const EVENTS_KEPT = 100;
/** How often the missing jobs are posted, while they do nothing but fail. */
const MOST_ATTEMPTS = 5;
/** The server is silent while it takes in a command, and a long silence counts as an outage. */
const UPLOAD_BYTES = 2 ** 21;

interface RunPlace {
  readonly name: string;
  readonly out?: string;
}

interface Failing {
  /** Why a job failed, if one has since the missing jobs were last posted. */
  reason?: string;
  /** How often the missing jobs have been posted and have failed since the last result. */
  attempts: number;
}

export class QueueDispatcher implements Dispatcher {
  readonly #queue: Queue<QueuedJob>;
  readonly #expiry: KeyExpiry;

  private constructor(
    readonly connection: Connection,
    private readonly run: RunPlace,
  ) {
    this.#queue = new Queue<QueuedJob>(QUEUE_NAME, {
      connection: connection.redis,
      prefix: PREFIX,
      streams: { events: { maxLen: EVENTS_KEPT } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.#queue.on('error', (error) => connection.report(error));
    this.#expiry = new KeyExpiry(connection);
  }

  static async open(url: string, run: RunPlace, warn: Log): Promise<QueueDispatcher> {
    return new QueueDispatcher(await Connection.open(parseAddress(url), 'trainer', warn), run);
  }

  play(jobs: SelfPlayJobs): Promise<void> {
    return this.connection.guard(this.#play(jobs));
  }

  async close(): Promise<void> {
    await this.#queue.close();
    await this.#expiry.end();
    this.connection.close();
  }

  async #play(jobs: SelfPlayJobs): Promise<void> {
    const { connection, run } = this;
    const { iteration, snapshot, settings } = jobs;
    const input = encodeInput({ run: run.name, iteration, snapshot, settings });
    // Named by its place and its contents: a restarted trainer finds its results, and nobody gets another's.
    const id = sha256([hostname(), resolve(run.out ?? '.'), sha256(input)].join('\n')).slice(0, 32);
    const replies = new ReplyStream(connection.redis, id);
    const posted = new Set<Job>();
    const failing: Failing = { attempts: 0 };
    for (let pending = jobs.pending(); pending.length > 0 && !connection.closed; pending = jobs.pending()) {
      try {
        if (!(await connection.redis.expire(inputKey(id), KEEP_SECONDS))) {
          await this.#upload(inputKey(id), input);
          posted.clear();
        }
        // Replies may be waiting already, as after a resume.
        if (posted.size === 0 && this.#collect(await replies.read(0), jobs, failing)) continue;
        await this.#post(id, pending.slice(0, WINDOW), posted);
        if (this.#collect(await replies.read(QUIET_SECONDS), jobs, failing)) continue;
        if (failing.reason && !(await this.#isBeingPlayed(id))) failing.attempts++;
        await this.#checkWorkers();
      } catch (error) {
        connection.report(error);
        await setTimeout(1000 * QUIET_SECONDS);
      }
      if (failing.attempts === MOST_ATTEMPTS) break;
      failing.reason = undefined;
      posted.clear();
    }
    // Learning need not wait for this; if it fails, the keys expire.
    connection.redis.del(inputKey(id), resultsKey(id)).catch(() => {});
    if (failing.attempts === MOST_ATTEMPTS) {
      throw new Error(`${failing.reason}. Jobs failed ${MOST_ATTEMPTS} times in a row; mend that, and resume the run`);
    }
  }

  /** Sends the data in parts, under a temporary key until it is whole. */
  async #upload(key: string, data: Buffer): Promise<void> {
    const { redis } = this.connection;
    const partial = `${key}:partial`;
    await redis.set(partial, data.subarray(0, UPLOAD_BYTES), 'EX', KEEP_SECONDS);
    for (let sent = UPLOAD_BYTES; sent < data.length; sent += UPLOAD_BYTES) {
      const part = data.subarray(sent, sent + UPLOAD_BYTES);
      if ((await redis.append(partial, part)) !== sent + part.length)
        throw new Error('the weights were lost on their way');
    }
    await redis.rename(partial, key);
  }

  /** A sound worker may still be busy, while a broken one fails every other job. */
  async #isBeingPlayed(id: string): Promise<boolean> {
    return (await this.#queue.getRanges(['active'], 0, -1)).some((job) => job.startsWith(id));
  }

  /** BullMQ ignores a job whose id it still holds, so posting again adds only those that were lost. */
  async #post(iterationId: string, jobs: readonly Job[], posted: Set<Job>): Promise<void> {
    const fresh = jobs.filter((job) => !posted.has(job));
    if (fresh.length === 0) return;
    const idOf = (job: Job): string => `${iterationId}-${job.firstGame}`;
    await this.#queue.addBulk(
      fresh.map((job) => ({ name: 'play', data: { iterationId, ...job }, opts: { jobId: idOf(job) } })),
    );
    await this.#expiry.renew(fresh.map(idOf));
    for (const job of fresh) posted.add(job);
  }

  /** Gives the replies to `jobs`, and says whether there were any. */
  #collect(replies: readonly (Reply | undefined)[], jobs: SelfPlayJobs, failing: Failing): boolean {
    for (const reply of replies) {
      if (reply && 'failure' in reply) {
        failing.reason = reply.failure;
        this.connection.remind('failure', `${reply.failure}; the job will be retried`);
      } else if (jobs.accept(reply)) {
        failing.attempts = 0;
      }
    }
    return replies.length > 0;
  }

  async #checkWorkers(): Promise<void> {
    const { connection } = this;
    if ((await connection.peers('worker')).some(({ version }) => version === SELF.version)) return;
    connection.remind(
      'workers',
      `no workers of version ${SELF.version} on ${connection.label}; waiting. Start one with "quarto-zero worker --queue URL".`,
    );
  }
}
