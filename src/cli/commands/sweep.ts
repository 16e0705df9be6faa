import { basename, extname, join } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { makeFolder, reasonOf } from '../../node/files.ts';
import { lockFolder } from '../../node/lock.ts';
import { OutputFile } from '../../node/output-file.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { planSweep } from '../../sweep/plan.ts';
import { formatRanking } from '../../sweep/results.ts';
import { SWEEP_FILES, trainTrials, writeResults } from '../../sweep/sweep.ts';
import { alwaysResumesOption, defineCommand, type Flags, textOption, workersOption } from '../options.ts';
import { print, withProgressBar } from '../output.ts';

const OPTIONS = {
  file: { type: 'string', demandOption: true, describe: 'A YAML or JSON sweep file' },
  out: textOption("The folder for the runs and the results (default: sweeps/ and the file's name)"),
  workers: workersOption,
  resume: alwaysResumesOption,
} as const;

async function runSweep({ file, workers, ...flags }: Flags<typeof OPTIONS>): Promise<void> {
  const out = flags.out ?? join('sweeps', basename(file, extname(file)));
  const plan = await planSweep(file, out);
  try {
    makeFolder(out || '.');
  } catch (error) {
    throw new InputError(`cannot write to ${out}: ${reasonOf(error)}`);
  }
  const unlock = await lockFolder(out || '.').catch((error) => {
    throw error instanceof InputError ? new InputError(`another sweep is already running in ${out}`) : error;
  });
  for (const kind of Object.keys(SWEEP_FILES) as (keyof typeof SWEEP_FILES)[]) {
    await OutputFile.claim(join(out, SWEEP_FILES[kind]), FILE_KINDS[kind]);
  }
  const outcomes = await withProgressBar((progress) => {
    process.once('SIGINT', () => {
      progress.log('Interrupted. The same command resumes.');
      process.exit(130);
    });
    return trainTrials(plan, out, workers, progress);
  });
  const standings = writeResults(out, plan, outcomes);
  unlock();
  const failed = [...outcomes.values()].filter(({ row }) => !row).length;
  if (failed === outcomes.size)
    throw new Error(`every trial failed; the reasons are in ${join(out, SWEEP_FILES.trials)}`);
  print(formatRanking(standings), '');
  if (failed > 0) print(`${failed} of ${outcomes.size} trials failed; the same command tries them again.`);
  print(
    `Results: ${join(out, SWEEP_FILES.variants)}, ${join(out, SWEEP_FILES.trials)}`,
    `Report:  ${join(out, SWEEP_FILES.report)}`,
    `Winner:  ${join(out, SWEEP_FILES.winner)}`,
  );
}

export default defineCommand(
  'sweep <file>',
  'Train variants of a config with several seeds, and rank them; the same command again resumes',
  OPTIONS,
  runSweep,
);
