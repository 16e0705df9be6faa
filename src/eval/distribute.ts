// Spreads moves and games over the pool's workers. Results come in order, and do not depend on the number of workers.

import { chunksOf, inOrder } from '../node/in-order.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import type { Player } from '../players/player.ts';
import { playMatchGame } from './matches/game.ts';
import { type MoveRequest, type Mover, moverOf, type TimedMove } from './players/move-request.ts';
import { createPlayer, type PlayerSource } from './players/player-spec.ts';
import { warmUp } from './players/warm-up.ts';

export type Contestant = PlayerSource | Player;
export type OnProgress = (done: number, total: number) => void;

const MAX_BATCH = 64;
const BATCHES_PER_WORKER = 16;
/** A thread closes all but this many players, so that a long run's weights do not pile up. */
const PLAYERS_KEPT = 4;

function move([player]: readonly Mover[], request: MoveRequest): Promise<TimedMove> {
  return player(request);
}

/** The work that players can be given, by a name that can go to a worker. A worker warms up before a `timedMove`. */
const JOBS = { move, timedMove: move, game: playMatchGame };

type JobKind = keyof typeof JOBS;
type JobInput<Kind extends JobKind> = Parameters<(typeof JOBS)[Kind]>[1];
type JobResult<Kind extends JobKind> = Awaited<ReturnType<(typeof JOBS)[Kind]>>;

export async function runJobs<Kind extends JobKind>(
  kind: Kind,
  players: readonly Mover[],
  inputs: readonly JobInput<Kind>[],
): Promise<JobResult<Kind>[]> {
  const results: unknown[] = [];
  for (const input of inputs) results.push(await JOBS[kind](players, input as never));
  return results as JobResult<Kind>[];
}

/** Jobs for the same players. */
export interface JobBatch<Kind extends JobKind> {
  readonly players: readonly Contestant[];
  readonly inputs: readonly JobInput<Kind>[];
}

interface WorkerBatch<Kind extends JobKind> extends JobBatch<Kind> {
  readonly kind: Kind;
  readonly players: readonly PlayerSource[];
  /** How many players take part in the whole work. */
  readonly playerCount: number;
}

type Programs = Map<PlayerSource, Player>;

/** This thread's players, the least recently used first. */
const kept = new Map<string, Player>();

async function keptPlayer(source: PlayerSource, playerCount: number): Promise<Player> {
  const player = kept.get(source.key) ?? (await createPlayer(source));
  kept.delete(source.key);
  kept.set(source.key, player);
  for (const [key, oldest] of [...kept].slice(0, -Math.max(PLAYERS_KEPT, playerCount))) {
    kept.delete(key);
    await oldest.close?.();
  }
  return player;
}

async function runWorkerBatch<Kind extends JobKind>(batch: WorkerBatch<Kind>): Promise<JobResult<Kind>[]> {
  const players: Mover[] = [];
  for (const source of batch.players) {
    const player = await keptPlayer(source, batch.playerCount);
    if (batch.kind === 'timedMove') await warmUp(source, player);
    players.push(moverOf(player));
  }
  return runJobs(batch.kind, players, batch.inputs);
}

const RUN_BATCH = defineTask(import.meta.url, runWorkerBatch<JobKind>);

function runInPool<Kind extends JobKind>(pool: Pool, batch: WorkerBatch<Kind>): Promise<JobResult<Kind>[]> {
  return pool.run(RUN_BATCH, batch) as Promise<JobResult<Kind>[]>;
}

function isObject(contestant: Contestant): contestant is Player {
  return 'act' in contestant;
}

/** Objects cannot go to a worker, and programs stay here so that they end with the work that started them. */
export function goesToWorkers(contestant: Contestant): contestant is PlayerSource {
  return !isObject(contestant) && contestant.kind !== 'cmd';
}

/** Runs batches of some of the `contestants` on all of the pool's workers, and gives the results in order. */
export async function* runBatches<Kind extends JobKind>(
  pool: Pool,
  kind: Kind,
  contestants: readonly Contestant[],
  batches: Iterable<JobBatch<Kind>>,
): AsyncGenerator<JobResult<Kind>> {
  const playerCount = contestants.length;
  // A second lane keeps a batch waiting for each worker. An object is asked one position at a time.
  const lanes = contestants.some(isObject) ? 1 : pool.workers * (contestants.every(goesToWorkers) ? 2 : 1);
  const idle = Array.from({ length: lanes }, (): Programs => new Map());
  const underWay = new Set<Promise<unknown>>();

  /** Lets this thread ask any contestant. Each lane has its own copy of a program. */
  async function connect(contestant: Contestant, programs: Programs): Promise<Mover> {
    if (isObject(contestant)) return moverOf(contestant);
    if (contestant.kind !== 'cmd') {
      return async (request) =>
        (await runInPool(pool, { kind: 'move', players: [contestant], inputs: [request], playerCount }))[0];
    }
    const player = programs.get(contestant) ?? (await createPlayer(contestant));
    programs.set(contestant, player);
    return moverOf(player);
  }

  async function runHere({ players, inputs }: JobBatch<Kind>, programs: Programs): Promise<JobResult<Kind>[]> {
    return runJobs(kind, await Promise.all(players.map((each) => connect(each, programs))), inputs);
  }

  function run({ players, inputs }: JobBatch<Kind>): Promise<JobResult<Kind>[]> {
    const lane = idle.pop() as Programs;
    const work = players.every(goesToWorkers)
      ? runInPool(pool, { kind, players, inputs, playerCount })
      : runHere({ players, inputs }, lane);
    const job = work.finally(() => {
      idle.push(lane);
      underWay.delete(job);
    });
    underWay.add(job);
    return job;
  }

  try {
    for await (const results of inOrder(batches, lanes, run)) yield* results;
  } finally {
    // No player is asked after the end, and every lane is idle again.
    await Promise.allSettled(underWay);
    await Promise.all(idle.flatMap((lane) => [...lane.values()].map((player) => player.close?.())));
  }
}

/** Runs a job of the same players for each input. */
export async function distribute<Kind extends JobKind>(
  pool: Pool,
  kind: Kind,
  players: readonly Contestant[],
  inputs: readonly JobInput<Kind>[],
  onProgress?: OnProgress,
): Promise<JobResult<Kind>[]> {
  const even = Math.ceil(inputs.length / (pool.workers * BATCHES_PER_WORKER));
  const size = players.every(goesToWorkers) ? Math.min(MAX_BATCH, even) : 1;
  const batches = chunksOf(inputs, size).map((chunk) => ({ players, inputs: chunk }));
  const results: JobResult<Kind>[] = [];
  for await (const result of runBatches(pool, kind, players, batches)) {
    results.push(result);
    onProgress?.(results.length, inputs.length);
  }
  return results;
}
