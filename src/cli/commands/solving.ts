import { GOALS, parseGoal } from '../../solver/goal.ts';
import { type Command, integerOption, option, rulesOption, seedOption, textOption, workersOption } from '../options.ts';

const solverOptions = {
  rules: rulesOption,
  workers: workersOption,
  memory: integerOption('memory', 192, 262_144, 'Megabytes for the whole process (default: 512)'),
};

const solve: Command = (parser) =>
  parser.command(
    'solve [position]',
    'Give the exact value of positions: W, D or L for the side to act',
    (command) =>
      command
        .positional('position', { type: 'string', describe: 'Without it or --file, standard input is read' })
        .options({
          file: textOption('Positions, one on each line'),
          actions: { type: 'boolean', describe: "Give every action's value, as a suite line" },
          line: { type: 'boolean', describe: 'Add the number of placements to the end, and a best line' },
          depth: integerOption('depth', 1, 16, 'Look only this many placements ahead; "?" where that proves nothing'),
          find: {
            ...option(`${GOALS.join(' or ')}: stop at the first action that does at least that`, parseGoal),
            conflicts: ['actions', 'line', 'depth'],
          },
          ...solverOptions,
        }),
    async (flags) => (await import('../solve.ts')).runSolve(flags),
  );

const prove: Command = (parser) =>
  parser.command(
    'prove',
    'Solve the empty board from scratch, without the opening book; run it again to resume',
    (command) =>
      command.options({
        journal: textOption('Where progress is kept (default: proof-RULES.journal)'),
        ...solverOptions,
      }),
    async (flags) => (await import('../solve-game.ts')).runProve(flags),
  );

const book: Command = (parser) =>
  parser.command(
    'book',
    'Make the opening book from scratch; run it again to resume',
    (command) =>
      command.options({
        out: { ...textOption('The file to write'), demandOption: true },
        journal: textOption('Where progress is kept (default: OUT.journal)'),
        ...solverOptions,
      }),
    async (flags) => (await import('../solve-game.ts')).runBook(flags),
  );

const suite: Command = (parser) =>
  parser.command(
    'suite',
    'Print a new suite of solved critical positions',
    (command) =>
      command.options({
        'per-phase': integerOption('per-phase', 1, 100_000, 'Positions in each of the three phases (default: 100)'),
        seed: seedOption,
        rules: rulesOption,
        workers: workersOption,
      }),
    async (flags) => (await import('../suite.ts')).runSuite(flags),
  );

export const SOLVING_COMMANDS: readonly Command[] = [solve, prove, book, suite];
