import { InputError } from '../../base/errors.ts';
import { parseRecordLine } from '../../env/reading/rows.ts';
import type { GameRecord } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { formatSuiteHeader, formatSuiteLine, PHASE_PIECES } from '../../env/suite.ts';
import { makeSuite, suiteOfGames } from '../../eval/accuracy/make-suite.ts';
import { readLines } from '../../node/files.ts';
import { withPool } from '../../node/pool.ts';
import { gamesOf } from '../../store/records.ts';
import {
  defineCommand,
  type Flags,
  integerOption,
  rulesOption,
  seedOption,
  textOption,
  workersOption,
} from '../options.ts';
import { counting, print, warn, withProgressBar } from '../output.ts';

const OPTIONS = {
  'per-phase': integerOption('per-phase', 1, 100_000, 'Positions in each of the three phases (default: 100)'),
  records: {
    ...textOption('Take the positions from these games, from their fourth placement on, and not from random play'),
    conflicts: ['per-phase', 'seed'],
  },
  'max-pieces': {
    ...integerOption(
      'max-pieces',
      3,
      14,
      `Leave out positions with more pieces placed (default: ${PHASE_PIECES.late[1]})`,
    ),
    implies: 'records',
  },
  seed: seedOption,
  rules: rulesOption,
  workers: workersOption,
} as const;

/** A suite has one set of rules, so all its games must have the same. */
function readGames(path: string, named: Rules | undefined): GameRecord[] {
  let rules = named;
  const games = readLines(
    path,
    (line) => {
      const game = parseRecordLine(line, rules);
      rules ??= game.start.rules;
      if (game.start.rules === rules) return game;
      throw new InputError(`this game has the ${game.start.rules} rules, but the suite has the ${rules} ones`);
    },
    gamesOf(path, named, warn),
  );
  if (games.length === 0) throw new InputError(`${path} holds no games`);
  return games;
}

async function run(flags: Flags<typeof OPTIONS>): Promise<void> {
  const { rules = 'standard', seed = 0, perPhase = 100, records, maxPieces = PHASE_PIECES.late[1], workers } = flags;
  const games = records === undefined ? undefined : readGames(records, flags.rules);
  const suite = await withProgressBar((progress) => {
    const show = counting(progress, 'positions');
    return withPool(workers, (pool) =>
      games ? suiteOfGames(pool, games, maxPieces, show) : makeSuite(pool, { rules, seed, perPhase }, show),
    );
  });
  if (suite.length === 0) throw new InputError(`the games in ${records} went through no critical position`);
  print(formatSuiteHeader(suite[0].position.rules), suite.map(formatSuiteLine).join('\n'));
}

export default defineCommand('suite', 'Print a new suite of solved critical positions', OPTIONS, run);
