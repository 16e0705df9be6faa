import { join } from 'node:path';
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
  const { name, config } = loadConfig(flags.config, overridesOf(flags));
  const display = new TrainDisplay();
  // Saving is atomic and never yields, so there is no bad moment to leave, and nothing for a second Ctrl-C to break.
  process.once('SIGINT', () => {
    display.stop('Interrupted. The same command resumes after the last checkpoint.');
    process.exit(130);
  });
  try {
    const { train } = await import('../train/train.ts');
    const { out, workers, from } = flags;
    const onEvent = display.show.bind(display);
    const { checkpoints, logs, history } = await train(config, {
      name: flags.name ?? name,
      out,
      workers,
      from,
      onEvent,
    });
    display.finish();
    const { iteration, best_iteration } = history[history.length - 1];
    console.log(`Trained ${iteration} iterations; the best is ${best_iteration}.`);
    console.log(
      `Checkpoints: ${checkpoints}\nMetrics:     ${join(logs, 'metrics.csv')}\nReport:      ${join(logs, 'report.html')}`,
    );
  } finally {
    display.stop();
  }
}
