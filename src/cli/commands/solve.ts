import { createReadStream, statSync } from 'node:fs';
import { MAX_WORKERS } from '../../base/limits.ts';
import { actionName, formatPosition } from '../../env/notation.ts';
import type { Position } from '../../env/position.ts';
import { FIND_ACTION, SOLVE } from '../../eval/solving.ts';
import { inOrder } from '../../node/in-order.ts';
import { GOALS, parseGoal } from '../../solver/goal.ts';
import { defineCommand, type Flags, integerOption, option, textOption } from '../options.ts';
import { printPatiently } from '../output.ts';
import { readPositions } from '../position-input.ts';
import { type SolverPool, solverOptions, withSolverPool } from '../solver-pool.ts';

const OPTIONS = {
  position: { type: 'string', describe: 'Without it or --file, standard input is read' },
  file: textOption('Positions, one on each line'),
  actions: { type: 'boolean', describe: "Give every action's value, as a suite line" },
  line: { type: 'boolean', describe: 'Add the number of placements to the end, and a best line' },
  depth: integerOption('depth', 1, 16, 'Look only this many placements ahead; "?" where that proves nothing'),
  find: {
    ...option(`${GOALS.join(' or ')}: stop at the first action that does at least that`, parseGoal),
    conflicts: ['actions', 'line', 'depth'],
  },
  ...solverOptions,
} as const;

type SolveFlags = Flags<typeof OPTIONS>;

/** This many positions are with the pool at once, which keeps every worker busy and the memory bounded. */
const IN_FLIGHT = MAX_WORKERS;

async function answerFields({ pool, memoryMb }: SolverPool, position: Position, flags: SolveFlags): Promise<string[]> {
  const { actions, line, depth, find } = flags;
  if (find) {
    const action = await pool.run(FIND_ACTION, { position, memoryMb, goal: find });
    return [action === undefined ? '-' : actionName(action)];
  }
  const solution = await pool.run(SOLVE, { position, memoryMb, actions, line, depth });
  const lineFields = line ? [String(solution.distance ?? '?'), solution.line?.map(actionName).join(' ') ?? '?'] : [];
  return [solution.marks ?? solution.value, ...lineFields];
}

/** For the progress bar alone: 0 for a pipe, which can be read only once, and for a file that cannot be read. */
async function countLines(file: string | undefined): Promise<number> {
  let lines = 0;
  try {
    if (file === undefined || !statSync(file).isFile()) return 0;
    for await (const text of createReadStream(file, 'latin1')) lines += text.split('\n').length - 1;
  } catch {
    // The reader of positions says what is wrong.
  }
  return lines;
}

function run(flags: SolveFlags): Promise<void> {
  return withSolverPool(flags, async (solvers) => {
    const lines = await countLines(flags.file);
    let [read, solved] = [0, 0];
    const answers = inOrder(readPositions(flags), IN_FLIGHT, async (position) => {
      read++;
      return [formatPosition(position), ...(await answerFields(solvers, position, flags))].join('\t');
    });
    for await (const answer of answers) {
      await printPatiently(answer);
      solved++;
      // On a terminal the answers themselves show the progress.
      if (!process.stdout.isTTY) solvers.progress.update(solved / Math.max(read, lines), `${solved} positions solved`);
    }
  });
}

export default defineCommand(
  'solve [position]',
  'Give the exact value of positions: W, D or L for the side to act',
  OPTIONS,
  run,
);
