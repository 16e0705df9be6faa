import { join } from 'node:path';
import { stringify } from 'yaml';
import { InputError, quote } from '../../base/errors.ts';
import { counted } from '../../base/format.ts';
import { MAX_ITERATIONS, MAX_MINUTES } from '../../base/limits.ts';
import { parseOverride, type Setting, settingsIn, stoppingPoint } from '../../config/keys.ts';
import { portableConfig } from '../../config/stored.ts';
import { BACKENDS } from '../../device/backend.ts';
import type { QueueDispatcher } from '../../queue/dispatcher.ts';
import { planRun, type RunPlan } from '../../train/run-config.ts';
import {
  alwaysResumesOption,
  defineCommand,
  type Flags,
  integerOption,
  option,
  positiveOption,
  seedOption,
  textOption,
  workersOption,
} from '../options.ts';
import { print, warn } from '../output.ts';
import { TrainDisplay } from '../train-display.ts';
import { closingLine } from '../train-lines.ts';

const backendOption = option(`Where TF.js runs: ${BACKENDS.join(', ')}`, (text) => {
  const backend = BACKENDS.find((name) => name === text.toLowerCase());
  if (!backend) throw new InputError(`--backend must be one of ${BACKENDS.join(', ')}, not ${quote(text)}`);
  return backend;
});

const OPTIONS = {
  config: {
    type: 'string',
    describe: "A YAML or JSON file, a shipped name, a run's run.json, or a run to resume (default: default)",
  },
  name: textOption("The run's name (default: the config's); without a config, it resumes that run"),
  out: textOption('The folder for checkpoints/ and logs/ (default: this one)'),
  seed: seedOption,
  iterations: integerOption('iterations', 1, MAX_ITERATIONS, 'Stop after this many iterations in all'),
  minutes: positiveOption('minutes', MAX_MINUTES, 'Stop after this many minutes in all'),
  workers: workersOption,
  backend: backendOption,
  set: {
    type: 'string',
    array: true,
    requiresArg: true,
    describe: 'key.path=value, over the config; may be repeated',
  },
  from: textOption('Start a new run from this run, checkpoint or export, or from "shipped"'),
  keep: {
    type: 'string',
    array: true,
    requiresArg: true,
    describe: 'With --from, also keep its buffer, its optimizer, or buffer,optimizer',
  },
  queue: textOption('Hand self-play to workers through this Redis URL'),
  'dry-run': { type: 'boolean', describe: 'Check everything, write nothing, and print every key as YAML' },
  resume: alwaysResumesOption,
} as const;

type TrainFlags = Flags<typeof OPTIONS>;

function settingsOf({ set = [], seed, backend, keep, ...limits }: TrainFlags): Setting[] {
  return [
    ...set.map(parseOverride),
    ...settingsIn({ seed, backend, keep, ...stoppingPoint(limits) }, ([key]) => `--${key}`),
  ];
}

/** Makes the checks of a real start, and prints the config. A queue is not contacted, since that would write to it. */
async function printPlan(plan: RunPlan, { workers, queue }: TrainFlags): Promise<void> {
  if (queue !== undefined) (await import('../../queue/address.ts')).parseAddress(queue);
  const { runTraining } = await import('../../train/train.ts');
  await runTraining(plan, {
    workers,
    dryRun: true,
    onEvent: (event) => event.type === 'warning' && warn(event.message),
  });
  print(stringify(portableConfig(plan.config)).trimEnd());
}

async function runTrain(flags: TrainFlags): Promise<void> {
  const { config, out, workers, from, queue } = flags;
  const plan = await planRun(config, settingsOf(flags), { name: flags.name, out, from });
  if (flags.dryRun) return printPlan(plan, flags);
  const { name } = plan.folders;
  const display = new TrainDisplay();
  // Saving is atomic and never yields, so there is no bad moment to leave, and nothing for a second Ctrl-C to break.
  process.once('SIGINT', () => {
    display.stop('Interrupted. The same command resumes after the last checkpoint.');
    process.exit(130);
  });
  let remote: QueueDispatcher | undefined;
  try {
    const onEvent = display.show.bind(display);
    if (queue !== undefined) {
      const { QueueDispatcher } = await import('../../queue/dispatcher.ts');
      remote = await QueueDispatcher.open(queue, { name, out }, (message) => onEvent({ type: 'warning', message }));
      console.error(`Self-play goes to the workers on ${remote.connection.label}`);
    }
    const { runTraining } = await import('../../train/train.ts');
    const { checkpoints, logs, history } = await runTraining(plan, { workers, onEvent }, remote);
    display.finish();
    const { iteration, best_iteration } = history[history.length - 1];
    console.log(`Trained ${counted(iteration, 'iteration')}; the best is ${best_iteration}.`);
    console.log(
      `Checkpoints: ${checkpoints}\nMetrics:     ${join(logs, 'metrics.csv')}\nReport:      ${join(logs, 'report.html')}`,
    );
    console.log(closingLine(checkpoints, display.match));
  } finally {
    display.stop();
    await remote?.close();
  }
}

export default defineCommand('train [config]', 'Train by self-play; the same command again resumes', OPTIONS, runTrain);
