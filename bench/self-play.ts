import { performance } from 'node:perf_hooks';
import { createRandom } from '../src/base/random.ts';
import { SAMPLE_WORDS } from '../src/model/sample.ts';
import { withPool } from '../src/node/pool.ts';
import { Replay } from '../src/train/replay.ts';
import { localDispatcher } from '../src/train/self-play-jobs.ts';
import { train } from '../src/train/train.ts';
import { callsPerSecond, inScratch, jobsOf, row, secondsFor, whole } from './measure.ts';

/** What the main thread does, it does alone: saving, collecting samples, starting up. */
async function benchSerialShare(): Promise<void> {
  const [cpu, main] = [process.cpuUsage(), performance.eventLoopUtilization()];
  await inScratch((out) => train({ iterations: 6 }, { out }));
  const { user, system } = process.cpuUsage(cpu);
  const share = performance.eventLoopUtilization(main).active / ((user + system) / 1000);
  console.log('Six iterations of the default config');
  row("The main thread's share of the CPU time", `${(100 * share).toFixed(1)}%`);
}

/** The seconds for each number of games, after some that warm up the threads. */
function timeSelfPlay(workers: number, sizes: readonly number[]): Promise<number[]> {
  return withPool(workers, async (pool) => {
    const seconds: number[] = [];
    for (const games of [200, ...sizes]) {
      const jobs = await jobsOf({ selfPlay: { games } });
      seconds.push(await secondsFor(() => localDispatcher(pool).play(jobs)));
    }
    return seconds.slice(1);
  });
}

function bufferSeconds(capacity: number): number {
  const samples = new Int32Array(capacity * SAMPLE_WORDS).fill(1);
  const replay = new Replay(capacity);
  const random = createRandom('bench');
  function useOnce(): void {
    replay.add(samples);
    for (let drawn = 0; drawn < capacity; drawn += 500) replay.draw(500, random);
    replay.contents();
  }
  return 1 / callsPerSecond(useOnce);
}

export async function benchSelfPlay(): Promise<void> {
  await benchSerialShare();
  const [one] = await timeSelfPlay(1, [2000]);
  const [few, two] = await timeSelfPlay(2, [200, 2000]);
  console.log('Scaling, with the default config');
  row('Games a second on 1 and 2 workers', `${whole(2000 / one)} and ${whole(2000 / two)}`);
  row('Two workers against one', `${(one / two).toFixed(2)} times`);
  row('Time for 2,000 games against 200', `${(two / few).toFixed(1)} times`);
  row(
    'Time to fill, draw and copy 4M samples against 400k',
    `${(bufferSeconds(4_000_000) / bufferSeconds(400_000)).toFixed(1)} times`,
  );
}
