// The worker's side. Games are played on the pool's threads, so this thread is always free to renew its locks.
import { once } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'bullmq';
import { messageOf, quote } from '../base/errors.ts';
import type { Pool } from '../node/pool.ts';
import { PLAY_JOB } from '../train/self-play.ts';
import { type Connection, type Log, SELF } from './connection.ts';
import { KeyExpiry } from './expiry.ts';
import {
  decodeInput,
  encodeReply,
  inputKey,
  PREFIX,
  QUEUE_NAME,
  type QueuedJob,
  type Reply,
  type SharedInput,
} from './protocol.ts';
import { sendReply } from './replies.ts';

/** Short, so that a dead worker holds up its iteration only briefly. A lock lost by mistake costs one repeated job. */
const LOCK_MS = 5000;
const CHECK_MS = 1000;
/** Jobs fetched ahead, for each thread. They hide the round trips; more would be kept from idle workers. */
const SPARE_JOBS = 0.25;
const INPUTS_KEPT = 16;

export class QueueWorker {
  games = 0;
  readonly #inputs = new Map<string, Promise<SharedInput | undefined>>();

  constructor(
    private readonly connection: Connection,
    private readonly pool: Pool,
    private readonly log: Log,
  ) {}

  /** Plays any run's jobs until `stop`, and then finishes those in hand. */
  async serve(stop: AbortSignal): Promise<void> {
    const { connection, pool } = this;
    const stopped: Promise<unknown> = stop.aborted ? Promise.resolve() : once(stop, 'abort');
    const worker = new Worker<QueuedJob>(QUEUE_NAME, ({ data }) => this.#handle(data), {
      connection: connection.redis,
      prefix: PREFIX,
      concurrency: Math.ceil(pool.workers * (1 + SPARE_JOBS)),
      lockDuration: LOCK_MS,
      stalledInterval: CHECK_MS,
      runRetryDelay: CHECK_MS,
    });
    worker.on('error', (error) => connection.report(error));
    worker.on('failed', (_, error) => connection.report(error));
    const expiry = new KeyExpiry(connection);
    try {
      await connection.guard(Promise.race([stopped, this.#awaitTrainer().then(() => stopped)]));
      await connection.guard(worker.close(connection.redis.status !== 'ready'));
    } finally {
      await worker.close(true);
      await expiry.end();
    }
  }

  /** Resolves at the first trainer of this version, and fails if one of another version comes before it. */
  async #awaitTrainer(): Promise<void> {
    const { connection } = this;
    while (!connection.closed) {
      const trainers = await connection.peers('trainer').catch((error) => connection.report(error) ?? []);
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

  async #handle(job: QueuedJob): Promise<void> {
    const reply = await this.#play(job).catch((error): Reply => {
      const failure = `a job failed on ${hostname()}: ${messageOf(error)}`;
      this.connection.remind('failure', failure);
      return { failure };
    });
    if (reply) await sendReply(this.connection.redis, job.iterationId, encodeReply(reply));
  }

  /** `undefined` if the job's iteration is gone. */
  async #play({ iterationId, firstGame, games }: QueuedJob): Promise<Reply | undefined> {
    const input = await this.#inputOf(iterationId);
    if (!input) return undefined;
    const { snapshot, settings } = input;
    const result = await this.pool.run(PLAY_JOB, { snapshot, settings, job: { firstGame, games } });
    this.games += games;
    return result;
  }

  /** Jobs that arrive together share one download. */
  async #inputOf(iterationId: string): Promise<SharedInput | undefined> {
    const inputs = this.#inputs;
    if (!inputs.has(iterationId)) inputs.set(iterationId, this.#download(iterationId));
    let input: SharedInput | undefined;
    try {
      input = await inputs.get(iterationId);
      return input;
    } finally {
      if (!input) inputs.delete(iterationId);
      for (const old of [...inputs.keys()].slice(0, -INPUTS_KEPT)) inputs.delete(old);
    }
  }

  async #download(iterationId: string): Promise<SharedInput | undefined> {
    const message = await this.connection.redis.getBuffer(inputKey(iterationId));
    if (!message) return undefined;
    const input = decodeInput(message);
    this.log(`Playing run ${quote(input.run)}, iteration ${input.iteration}`);
    return input;
  }
}
