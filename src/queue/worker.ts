// The worker's side. Games are played on the pool's threads, so this thread is always free to renew its locks.
import { once } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'bullmq';
import { messageOf, quote } from '../base/errors.ts';
import type { Pool } from '../node/pool.ts';
import { PLAY_JOB } from '../train/self-play.ts';
import { type Connection, type Log, SELF } from './connection.ts';
import { sendReply } from './inbox.ts';
import { Lease } from './lease.ts';
import {
  type Brief,
  briefKey,
  decodeBrief,
  encodeReply,
  PREFIX,
  QUEUE_NAME,
  type Reply,
  type Ticket,
} from './protocol.ts';

/** Short, so that a dead worker holds up its round only briefly. A lock lost by mistake costs one repeated job. */
const LOCK_MS = 5000;
const CHECK_MS = 1000;
/** Jobs fetched ahead, for each thread. They hide the round trips; more would be kept from idle workers. */
const SPARE_JOBS = 0.25;
const BRIEFS_KEPT = 16;

export class QueueWorker {
  games = 0;
  readonly #briefs = new Map<string, Promise<Brief | undefined>>();

  constructor(
    private readonly connection: Connection,
    private readonly pool: Pool,
    private readonly log: Log,
  ) {}

  /** Plays any run's jobs until `stop`, and then finishes those in hand. */
  async serve(stop: AbortSignal): Promise<void> {
    const { connection, pool } = this;
    const stopped: Promise<unknown> = stop.aborted ? Promise.resolve() : once(stop, 'abort');
    const worker = new Worker<Ticket>(QUEUE_NAME, ({ data }) => this.#handle(data), {
      connection: connection.redis,
      prefix: PREFIX,
      concurrency: Math.ceil(pool.workers * (1 + SPARE_JOBS)),
      lockDuration: LOCK_MS,
      stalledInterval: CHECK_MS,
      runRetryDelay: CHECK_MS,
    });
    worker.on('error', (error) => connection.report(error));
    worker.on('failed', (_, error) => connection.report(error));
    const lease = new Lease(connection);
    try {
      await connection.guard(Promise.race([stopped, this.#awaitTrainer().then(() => stopped)]));
      await connection.guard(worker.close(connection.redis.status !== 'ready'));
    } finally {
      await worker.close(true);
      await lease.end();
    }
  }

  /** Resolves at the first trainer of this version, and fails if one of another version comes before it. */
  async #awaitTrainer(): Promise<void> {
    const { connection } = this;
    while (!connection.closed) {
      const trainers = await connection.members('trainer').catch((error) => connection.report(error) ?? []);
      const own = trainers.find(({ version }) => version === SELF.version);
      if (own && own.node !== SELF.node) {
        this.log(`warning: the trainer is on Node ${own.node} and this is ${SELF.node}, so games may differ slightly`);
      }
      if (own) return;
      if (trainers.length > 0) {
        throw new Error(
          `turned away: the trainer on ${connection.label} is version ${trainers[0].version}, and this worker is ${SELF.version}`,
        );
      }
      await setTimeout(CHECK_MS, undefined, { ref: false });
    }
  }

  async #handle(ticket: Ticket): Promise<void> {
    const reply = await this.#play(ticket).catch((error): Reply => {
      const failure = `a job failed on ${hostname()}: ${messageOf(error)}`;
      this.connection.remind('failure', failure);
      return { failure };
    });
    if (reply) await sendReply(this.connection.redis, ticket.round, encodeReply(reply));
  }

  /** `undefined` if the job's round is gone. */
  async #play({ round, firstGame, games }: Ticket): Promise<Reply | undefined> {
    const brief = await this.#briefOf(round);
    if (!brief) return undefined;
    const { snapshot, settings } = brief;
    const result = await this.pool.run(PLAY_JOB, { snapshot, settings, job: { firstGame, games } });
    this.games += games;
    return result;
  }

  /** Jobs that arrive together share one download. */
  async #briefOf(round: string): Promise<Brief | undefined> {
    const briefs = this.#briefs;
    if (!briefs.has(round)) briefs.set(round, this.#download(round));
    let brief: Brief | undefined;
    try {
      brief = await briefs.get(round);
      return brief;
    } finally {
      if (!brief) briefs.delete(round);
      for (const old of [...briefs.keys()].slice(0, -BRIEFS_KEPT)) briefs.delete(old);
    }
  }

  async #download(round: string): Promise<Brief | undefined> {
    const message = await this.connection.redis.getBuffer(briefKey(round));
    if (!message) return undefined;
    const brief = decodeBrief(message);
    this.log(`Playing run ${quote(brief.run)}, iteration ${brief.iteration}`);
    return brief;
  }
}
