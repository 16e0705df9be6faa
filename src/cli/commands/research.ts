import { type Command, textOption, workersOption } from '../options.ts';

const sweep: Command = (parser) =>
  parser.command(
    'sweep <file>',
    'Train variants of a config with several seeds, and rank them; the same command again resumes',
    (command) =>
      command
        .positional('file', { type: 'string', demandOption: true, describe: 'A YAML or JSON sweep file' })
        .options({
          out: textOption("The folder for the runs and the results (default: sweeps/ and the file's name)"),
          workers: workersOption,
        }),
    async (flags) => (await import('../sweep.ts')).runSweep(flags),
  );

const worker: Command = (parser) =>
  parser.command(
    'worker',
    'Play self-play games for any "train --queue" on the same server',
    (command) =>
      command.options({
        queue: { ...textOption("The server's redis:// or rediss:// URL"), demandOption: true },
        workers: workersOption,
      }),
    async (flags) => (await import('../worker.ts')).runWorker(flags),
  );

export const RESEARCH_COMMANDS: readonly Command[] = [sweep, worker];
