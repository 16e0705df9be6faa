import { MAX_GAMES } from '../../base/limits.ts';
import { DEFAULT_GAMES, DEFAULT_SIMULATIONS } from '../../eval/defaults.ts';
import { summarizeMatch } from '../../eval/matches/arena.ts';
import { playerIn } from '../../eval/matches/game.ts';
import type { FinishedGame } from '../../eval/matches/schedule.ts';
import { SequentialTest, type TestState } from '../../eval/matches/sequential-test.ts';
import { parseEntrant } from '../../eval/players/entries.ts';
import { playContest, scheduleOf, warnOfRepeats } from '../contest.ts';
import { defineCommand, type Flags, integerOption, positiveOption } from '../options.ts';
import { formatElo, formatInterval, formatScore, print, printable } from '../output.ts';
import { jsonOption, openingOption, PLAYER_ARGUMENT, PLAYER_OPTIONS, RECORDS_OPTIONS } from '../player-options.ts';

const DEFAULT_MARGIN = 20;
const MAX_MARGIN = 400;
const DEFAULT_TEST_GAMES = 10_000;

const OPTIONS = {
  a: PLAYER_ARGUMENT,
  b: { ...PLAYER_ARGUMENT, describe: 'The opponent. Either may be NAME=PLAYER' },
  games: integerOption(
    'games',
    1,
    MAX_GAMES,
    `How many games (default: ${DEFAULT_GAMES}; with --sprt, at most ${DEFAULT_TEST_GAMES})`,
  ),
  opening: openingOption,
  ...RECORDS_OPTIONS,
  names: { type: 'boolean', describe: "Put the players' names and the result in each record" },
  forfeits: {
    type: 'boolean',
    describe: "Let a program's fault lose it the game rather than stop the match; implies --names",
  },
  sprt: { type: 'boolean', describe: 'Stop once a sequential test has settled which player is stronger' },
  margin: {
    ...positiveOption('margin', MAX_MARGIN, `The Elo gap that --sprt must detect (default: ${DEFAULT_MARGIN})`),
    implies: 'sprt',
  },
  json: jsonOption,
  ...PLAYER_OPTIONS,
} as const;

type Players<T> = Readonly<Record<'a' | 'b', T>>;

function countForfeits(games: readonly FinishedGame[]): Players<number> {
  const losers = games.flatMap((game) => (game.record.forfeit ? [playerIn(game.record.forfeit.seat, game)] : []));
  return { a: losers.filter((loser) => loser === 0).length, b: losers.filter((loser) => loser === 1).length };
}

function describeTest({ stronger, margin, llr, bounds }: TestState, names: Players<string>): string {
  const figures = `LLR ${llr.toFixed(2)}, bounds ${formatInterval(bounds, (bound) => bound.toFixed(2))}`;
  if (stronger === null) return `not settled; more --games may settle it (${figures})`;
  const finding = stronger === 'neither' ? `neither is ${margin} Elo stronger` : `${names[stronger]} is stronger`;
  return `${finding} (${figures})`;
}

function describeMatch(names: Players<string>, games: readonly FinishedGame[], test?: TestState): string {
  const match = summarizeMatch(games);
  const { a, b } = countForfeits(games);
  const lines = [
    `${names.a} against ${names.b}, ${games[0].rules} rules`,
    `Games  ${match.games} (${match.distinctGames} distinct)`,
    `Result ${match.wins} won, ${match.draws} drawn, ${match.losses} lost`,
    ...(a + b > 0 ? [`       ${b} won and ${a} lost by forfeit`] : []),
    `Score  ${formatScore(match.score)} (95% interval ${formatInterval(match.interval, formatScore)})`,
    `Elo    ${formatElo(match.elo)} (95% interval ${formatInterval(match.eloInterval, formatElo)})`,
    ...(test ? [`SPRT   ${describeTest(test, names)}`] : []),
  ];
  return lines.map(printable).join('\n');
}

async function run({
  forfeits = false,
  margin = DEFAULT_MARGIN,
  sprt,
  ...flags
}: Flags<typeof OPTIONS>): Promise<void> {
  const [first, second] = [flags.a, flags.b].map((text) => parseEntrant(text, DEFAULT_SIMULATIONS));
  const names = { a: first.name, b: second.name };
  // Records must tell the two apart even when a player meets itself.
  const entries = [first, names.a === names.b ? { ...second, name: `${names.b} (2)` } : second];
  const schedule = scheduleOf(entries, flags.games ?? (sprt ? DEFAULT_TEST_GAMES : DEFAULT_GAMES), forfeits, flags);
  const test = sprt ? new SequentialTest(margin) : undefined;
  const games: FinishedGame[] = [];
  const scorer = {
    add(game: FinishedGame): void {
      games.push(game);
      test?.add(game.score);
    },
    settled: (): boolean => Boolean(test?.state.stronger),
    describe: (): string => describeMatch(names, games, test?.state),
  };
  await playContest(schedule, { ...flags, names: flags.names || forfeits }, scorer);
  const { records: _, openingScores: __, ...match } = summarizeMatch(games);
  const forfeited = forfeits || games.some(({ record }) => record.forfeit) ? countForfeits(games) : undefined;
  const result = { ...names, rules: schedule.terms.rules, ...match, forfeits: forfeited, sprt: test?.state };
  print(flags.json ? JSON.stringify(result) : scorer.describe());
  warnOfRepeats(match.distinctGames, match.games);
}

export default defineCommand('arena <a> <b>', 'Play a match between two players', OPTIONS, run);
