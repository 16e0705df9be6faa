import { existsSync } from 'node:fs';
import { InputError, messageOf } from '../../base/errors.ts';
import { formatDuration, formatTable } from '../../base/format.ts';
import { marginOf, percentMargin } from '../../eval/statistics.ts';
import { type RunSummary, runsIn, summaryOf } from '../../store/runs.ts';
import { defineCommand, type Flags } from '../options.ts';
import { note, print, printable, warn } from '../output.ts';

const OPTIONS = {
  folder: { type: 'string', describe: 'A folder with checkpoints/ and logs/, such as a sweep (default: this one)' },
  json: { type: 'boolean', describe: 'Print one JSON array' },
} as const;

const HEADER = ['run', 'network', 'rules', 'iterations', 'time', 'mistakes %', 'arena', 'match', 'MB', 'updated'];
/** A run that has not been measured comes last. */
const UNMEASURED = 101;

function cellsOf({ mistakes, arena, measure: { settings, interval }, ...run }: RunSummary): string[] {
  return [
    ...[run.name, run.network, run.rules].map(printable),
    String(run.iterations),
    formatDuration(run.seconds),
    mistakes === null
      ? '-'
      : `${mistakes.toFixed(1)} ±${percentMargin(mistakes, Number(settings.policyPositions)).toFixed(1)}`,
    arena === null ? '-' : `${arena.toFixed(2)} ±${marginOf(arena, interval).toFixed(2)}`,
    printable(`net:${settings.simulations} against ${settings.baseline}`),
    (run.bytes / 1e6).toFixed(1),
    // Swedish writes the local time in the order of ISO 8601.
    new Date(run.updated).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' }),
  ];
}

async function listRuns({ folder = '.', json }: Flags<typeof OPTIONS>): Promise<void> {
  const found = runsIn(folder);
  if (found.length === 0 && !existsSync(folder)) throw new InputError(`there is no folder or run ${folder}`);
  const runs = found.flatMap((run) => {
    try {
      return summaryOf(run);
    } catch (error) {
      warn(messageOf(error));
      return [];
    }
  });
  runs.sort((a, b) => (a.mistakes ?? UNMEASURED) - (b.mistakes ?? UNMEASURED) || a.name.localeCompare(b.name));
  if (json) print(JSON.stringify(runs.map(({ measure: _, ...run }) => run)));
  else if (runs.length === 0) note(`There is no run in ${folder}; "quarto-zero train" starts one.`);
  else print(formatTable([HEADER, ...runs.map(cellsOf)]));
}

export default defineCommand('runs [folder]', 'List training runs, the fewest mistakes first', OPTIONS, listRuns);
