import { formatPosition } from '../../env/notation.ts';
import { emptyPosition, type Position } from '../../env/position.ts';
import { AVOIDS_LOSS } from '../../eval/solving.ts';
import { avoidsLoss } from '../../solver/proof.ts';
import { alwaysResumesOption, defineCommand, type Flags, textOption } from '../options.ts';
import { openJournal, resumableSearch, solverOptions, withSolverPool } from '../solver-pool.ts';

const OPTIONS = {
  journal: textOption('Where progress is kept (default: proof-RULES.journal)'),
  ...solverOptions,
  resume: alwaysResumesOption,
} as const;

async function run(flags: Flags<typeof OPTIONS>): Promise<void> {
  const { rules = 'standard', journal: path = `proof-${rules}.journal` } = flags;
  const start = emptyPosition(rules);
  const journal = await openJournal(path, `proof ${rules}`);
  const [first, second] = await withSolverPool(flags, (solvers) => {
    const search = resumableSearch(solvers, journal, AVOIDS_LOSS);
    const holds = async (position: Position): Promise<boolean> => (await search(position)) === 1;
    return Promise.all([avoidsLoss(start, 0, holds), avoidsLoss(start, 1, holds)]);
  });
  process.stderr.write(`The player who gives first ${first ? 'can' : 'cannot'} avoid losing, `);
  process.stderr.write(`and the other ${second ? 'can' : 'cannot'} (${journal.size} positions searched).\n`);
  const ifFirstHolds = second ? 'D' : 'W';
  process.stdout.write(`${formatPosition(start)}\t${first ? ifFirstHolds : 'L'}\n`);
}

export default defineCommand(
  'prove',
  'Solve the empty board from scratch, without the opening book; run it again to resume',
  OPTIONS,
  run,
);
