import { inOrder } from '../node/in-order.ts';
import type { Pool } from '../node/pool.ts';
import { defineTask } from '../node/task.ts';
import type { Player } from '../players/player.ts';
import { type DutyInput, type DutyName, type DutyResult, runDuties } from './duties.ts';
import { type Ask, asking } from './players/move-request.ts';
import { createPlayer, type PlayerSource } from './players/player-spec.ts';

export type Contestant = PlayerSource | Player;
export type OnProgress = (done: number, total: number) => void;

const MAX_BATCH = 64;
const BATCHES_PER_WORKER = 16;
/** A checkpoint's players and the baseline. Older ones are closed, so a long run's weights do not pile up. */
const PLAYERS_KEPT = 4;

/** Duties of the same players. */
export interface Batch<Name extends DutyName> {
  readonly players: readonly Contestant[];
  readonly inputs: readonly DutyInput<Name>[];
}

interface Order<Name extends DutyName> extends Batch<Name> {
  readonly name: Name;
  readonly players: readonly PlayerSource[];
  /** How many players take part in the whole work. */
  readonly field: number;
}

type Programs = Map<PlayerSource, Player>;

/** This thread's players, the least recently used first. */
const kept = new Map<string, Player>();

async function keptPlayer(source: PlayerSource, field: number): Promise<Player> {
  const player = kept.get(source.key) ?? (await createPlayer(source));
  kept.delete(source.key);
  kept.set(source.key, player);
  for (const [key, oldest] of [...kept].slice(0, -Math.max(PLAYERS_KEPT, field))) {
    kept.delete(key);
    await oldest.close?.();
  }
  return player;
}

async function runOrder<Name extends DutyName>(order: Order<Name>): Promise<DutyResult<Name>[]> {
  const players: Ask[] = [];
  for (const source of order.players) players.push(asking(await keptPlayer(source, order.field)));
  return runDuties(order.name, players, order.inputs);
}

const RUN_ORDER = defineTask(import.meta.url, runOrder<DutyName>);

function runInPool<Name extends DutyName>(pool: Pool, order: Order<Name>): Promise<DutyResult<Name>[]> {
  return pool.run(RUN_ORDER, order) as Promise<DutyResult<Name>[]>;
}

function isObject(contestant: Contestant): contestant is Player {
  return 'act' in contestant;
}

/** Objects cannot go to a worker, and programs stay here so that they end with the work that started them. */
export function goesToWorkers(contestant: Contestant): contestant is PlayerSource {
  return !isObject(contestant) && contestant.kind !== 'cmd';
}

/** Runs batches of some of the `contestants` on all of the pool's workers, and gives the results in order. */
export async function* runBatches<Name extends DutyName>(
  pool: Pool,
  name: Name,
  contestants: readonly Contestant[],
  batches: Iterable<Batch<Name>>,
): AsyncGenerator<DutyResult<Name>> {
  const field = contestants.length;
  // A second lane keeps a batch waiting for each worker. An object is asked one position at a time.
  const lanes = contestants.some(isObject) ? 1 : pool.workers * (contestants.every(goesToWorkers) ? 2 : 1);
  const idle = Array.from({ length: lanes }, (): Programs => new Map());
  const underWay = new Set<Promise<unknown>>();

  /** Lets this thread ask any contestant. Each lane has its own copy of a program. */
  async function connect(contestant: Contestant, programs: Programs): Promise<Ask> {
    if (isObject(contestant)) return asking(contestant);
    if (contestant.kind !== 'cmd') {
      return async (question) =>
        (await runInPool(pool, { name: 'answer', players: [contestant], inputs: [question], field }))[0];
    }
    const player = programs.get(contestant) ?? (await createPlayer(contestant));
    programs.set(contestant, player);
    return asking(player);
  }

  async function runHere({ players, inputs }: Batch<Name>, programs: Programs): Promise<DutyResult<Name>[]> {
    return runDuties(name, await Promise.all(players.map((each) => connect(each, programs))), inputs);
  }

  function run({ players, inputs }: Batch<Name>): Promise<DutyResult<Name>[]> {
    const lane = idle.pop() as Programs;
    const work = players.every(goesToWorkers)
      ? runInPool(pool, { name, players, inputs, field })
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

/** Sets the same players a duty for each input. */
export async function distribute<Name extends DutyName>(
  pool: Pool,
  name: Name,
  players: readonly Contestant[],
  inputs: readonly DutyInput<Name>[],
  onProgress?: OnProgress,
): Promise<DutyResult<Name>[]> {
  const even = Math.ceil(inputs.length / (pool.workers * BATCHES_PER_WORKER));
  const size = players.every(goesToWorkers) ? Math.min(MAX_BATCH, even) : 1;
  const batches: Batch<Name>[] = [];
  for (let first = 0; first < inputs.length; first += size) {
    batches.push({ players, inputs: inputs.slice(first, first + size) });
  }
  const results: DutyResult<Name>[] = [];
  for await (const result of runBatches(pool, name, players, batches)) {
    results.push(result);
    onProgress?.(results.length, inputs.length);
  }
  return results;
}
