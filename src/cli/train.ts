import { join } from 'node:path';
import type { QueueDispatcher } from '../queue/dispatcher.ts';
import { loadConfig, type Override, parseOverride } from '../train/config.ts';
import { MAX_ITERATIONS } from '../train/schema.ts';
import { TrainDisplay } from './train-display.ts';

export interface TrainFlags {
  readonly config: string;
  readonly name?: string;
  readonly out?: string;
  readonly seed?: number;
  readonly iterations?: number;
  readonly minutes?: number;
  readonly workers?: number;
  readonly backend?: string;
  readonly set?: readonly string[];
  readonly from?: string;
  readonly queue?: string;
}

function overridesOf({ set = [], seed, backend, iterations, minutes }: TrainFlags): Override[] {
  // Either limit replaces the config's whole stopping point.
  const stop =
    (iterations ?? minutes) === undefined ? {} : { iterations: iterations ?? MAX_ITERATIONS, minutes: minutes ?? 0 };
  const flags = Object.entries({ seed, backend, ...stop }).filter(([, value]) => value !== undefined);
  return [...set.map(parseOverride), ...flags.map(([path, value]) => ({ path, value, origin: `--${path}` }))];
}

export async function runTrain(flags: TrainFlags): Promise<void> {
  const { name: configName, config } = loadConfig(flags.config, overridesOf(flags));
  const display = new TrainDisplay();
  // Saving is atomic and never yields, so there is no bad moment to leave, and nothing for a second Ctrl-C to break.
  process.once('SIGINT', () => {
    display.stop('Interrupted. The same command resumes after the last checkpoint.');
    process.exit(130);
  });
  let remote: QueueDispatcher | undefined;
  try {
    const { name = configName, out, workers, from, queue } = flags;
    const onEvent = display.show.bind(display);
    if (queue !== undefined) {
      const { QueueDispatcher } = await import('../queue/dispatcher.ts');
      remote = await QueueDispatcher.open(queue, { name, out }, (message) => onEvent({ type: 'warning', message }));
      console.error(`Self-play goes to the workers on ${remote.connection.label}`);
    }
    const { trainThrough } = await import('../train/train.ts');
    const { checkpoints, logs, history } = await trainThrough(remote, config, { name, out, workers, from, onEvent });
    display.finish();
    const { iteration, best_iteration } = history[history.length - 1];
    console.log(`Trained ${iteration} iterations; the best is ${best_iteration}.`);
    console.log(
      `Checkpoints: ${checkpoints}\nMetrics:     ${join(logs, 'metrics.csv')}\nReport:      ${join(logs, 'report.html')}`,
    );
  } finally {
    display.stop();
    await remote?.close();
  }
}
