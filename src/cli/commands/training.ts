import { InputError, quote } from '../../env/errors.ts';
import { BACKENDS } from '../../node/backend.ts';
import {
  type Command,
  integerOption,
  option,
  positiveOption,
  seedOption,
  textOption,
  workersOption,
} from '../options.ts';

const backendOption = option(`Where TF.js runs: ${BACKENDS.join(', ')}`, (text) => {
  const backend = BACKENDS.find((name) => name === text.toLowerCase());
  if (!backend) throw new InputError(`--backend must be one of ${BACKENDS.join(', ')}, not ${quote(text)}`);
  return backend;
});

const train: Command = (parser) => {
  parser.command(
    'train [config]',
    'Train by self-play; the same command again resumes',
    (command) =>
      command
        .positional('config', {
          type: 'string',
          default: 'default',
          describe: 'A YAML or JSON file, or a shipped name',
        })
        .options({
          name: textOption("The run's name (default: the config's)"),
          out: textOption('The folder for checkpoints/ and logs/ (default: this one)'),
          seed: seedOption,
          iterations: integerOption('iterations', 1, 100_000, 'Stop after this many iterations in all'),
          minutes: positiveOption('minutes', 1_000_000, 'Stop after this many minutes in all'),
          workers: workersOption,
          backend: backendOption,
          set: {
            type: 'string',
            array: true,
            requiresArg: true,
            describe: 'key.path=value, over the config; may be repeated',
          },
          from: textOption('Start a new run from this checkpoint or export'),
          queue: textOption('Hand self-play to workers through this Redis URL'),
        }),
    async (flags) => (await import('../train.ts')).runTrain(flags),
  );
};

export const TRAINING_COMMANDS: readonly Command[] = [train];
