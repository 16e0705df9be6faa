import { counted } from '../../base/format.ts';
import { withPool } from '../../node/pool.ts';
import { parseAddress } from '../../queue/address.ts';
import { Connection, SELF } from '../../queue/connection.ts';
import { QueueWorker } from '../../queue/worker.ts';
import { defineCommand, type Flags, textOption, workersOption } from '../options.ts';
import { startProgress } from '../progress.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

const OPTIONS = {
  queue: { ...textOption("The server's redis:// or rediss:// URL"), demandOption: true },
  workers: workersOption,
} as const;

async function run({ queue, workers }: Flags<typeof OPTIONS>): Promise<void> {
  const { log } = startProgress();
  const connection = await Connection.open(parseAddress(queue), 'worker', log);
  const stopping = new AbortController();
  function stop(): void {
    // With no listener left, a second signal ends the process at once.
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    log('Finishing the jobs in hand');
    stopping.abort();
  }
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    await withPool(workers, async (pool) => {
      const threads = counted(pool.workers, 'thread');
      log(`Worker ${SELF.version} with ${threads}, waiting for jobs on ${connection.label}`);
      const worker = new QueueWorker(connection, pool, log);
      await worker.serve(stopping.signal);
      console.log(`Played ${worker.games} games.`);
    });
  } finally {
    connection.close();
  }
}

export default defineCommand('worker', 'Play self-play games for any "train --queue" on the same server', OPTIONS, run);
