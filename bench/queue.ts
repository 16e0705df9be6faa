import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from '../src/config/load.ts';
import type { Config } from '../src/config/schema.ts';
import { mean } from '../src/eval/statistics.ts';
import { packagePath } from '../src/node/package.ts';
import { defaultWorkers } from '../src/node/pool.ts';
import { QueueDispatcher } from '../src/queue/dispatcher.ts';
import type { Metrics } from '../src/store/run-log.ts';
import { planRun } from '../src/train/run-config.ts';
import type { Dispatcher } from '../src/train/self-play-jobs.ts';
import { runTraining } from '../src/train/train.ts';
import { RedisServer } from '../test/support/redis.ts';

/** The first warms up the threads and is not timed. */
const ITERATIONS = 5;
const GIGABIT_BYTES = 125e6;

/** Seconds are those of a mean iteration. */
interface Measured {
  readonly total: number;
  readonly selfPlay: number;
  readonly weights: Buffer;
}

async function measure(config: Config, remote?: Dispatcher): Promise<Measured> {
  const out = mkdtempSync(join(tmpdir(), 'quarto-zero-bench-'));
  try {
    const { history, checkpoints } = await runTraining(await planRun(config, [], { out }), {}, remote);
    const timed: Metrics[] = history.slice(1);
    return {
      total: (history[ITERATIONS - 1].seconds - history[0].seconds) / timed.length,
      selfPlay: mean(timed.map((row) => row.self_play_seconds)),
      weights: readFileSync(join(checkpoints, String(ITERATIONS), 'weights.bin')),
    };
  } finally {
    rmSync(out, { recursive: true });
  }
}

/** The trainer, the server and one worker share the cores that the threads had to themselves. */
async function measureQueued(config: Config): Promise<Measured & { bytes: number; serverSeconds: number }> {
  const server = await RedisServer.start();
  const command = [...process.execArgv, packagePath('src/cli/main.ts'), 'worker', '--queue', server.url];
  const worker = spawn(process.execPath, command, { stdio: ['ignore', 'ignore', 'pipe'] });
  const eachIteration = async (a: string, b: string): Promise<number> =>
    ((await server.figure(a)) + (await server.figure(b))) / ITERATIONS;
  let remote: QueueDispatcher | undefined;
  try {
    await once(worker.stderr, 'data');
    remote = await QueueDispatcher.open(server.url, { name: 'bench' }, console.error);
    return {
      ...(await measure(config, remote)),
      bytes: await eachIteration('total_net_input_bytes', 'total_net_output_bytes'),
      serverSeconds: await eachIteration('used_cpu_user', 'used_cpu_sys'),
    };
  } finally {
    await remote?.close();
    worker.kill('SIGKILL');
    await server.stop();
  }
}

export async function benchQueue(): Promise<void> {
  const config = { ...loadConfig('default').config, iterations: ITERATIONS, minutes: 0 };
  const { games, gamesPerJob } = config.selfPlay;
  const threads = defaultWorkers();
  const local = await measure(config);
  const queued = await measureQueued(config);
  if (!local.weights.equals(queued.weights)) throw new Error('the queue gave other weights than the threads');

  const overheadOf = (part: 'total' | 'selfPlay'): number => queued[part] / local[part] - 1;
  const compared = (part: 'total' | 'selfPlay'): string =>
    `${local[part].toFixed(2)} s on threads, ${queued[part].toFixed(2)} s queued: ${(100 * overheadOf(part)).toFixed(1)}% overhead`;
  const work = threads * local.selfPlay;
  const rest = local.total - local.selfPlay;
  const limit = (seconds: number): string => `${Math.round(work / seconds)} threads`;
  console.log(
    [
      `Queue against ${threads} threads, default config, iterations 2 to ${ITERATIONS}; the weights are equal`,
      `  An iteration   ${compared('total')}`,
      `  Its self-play  ${compared('selfPlay')}`,
      `  Traffic        ${Math.round(queued.bytes / games)} bytes a game, in and out; the weights are ${local.weights.length} bytes`,
      `  Self-play work ${work.toFixed(2)} thread-seconds an iteration`,
      `  Learner limit  ${limit(rest)} (${rest.toFixed(2)} s to learn, judge and save)`,
      `  Job limit      ${Math.ceil(games / gamesPerJob)} threads`,
      `  Server limit   ${limit(queued.serverSeconds)} (${queued.serverSeconds.toFixed(3)} s of its CPU an iteration)`,
      `  1 Gbit/s limit ${limit(queued.bytes / GIGABIT_BYTES)}`,
    ].join('\n'),
  );
}
