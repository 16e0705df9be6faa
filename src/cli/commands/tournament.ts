import { join } from 'node:path';
import { InputError, messageOf, quote } from '../../base/errors.ts';
import { MAX_GAMES } from '../../base/limits.ts';
import { DEFAULT_GAMES, DEFAULT_SIMULATIONS } from '../../eval/defaults.ts';
import { Scoreboard } from '../../eval/matches/standings.ts';
import { type Entrant, entriesOf, everyNth, spread } from '../../eval/players/entries.ts';
import { OutputFile } from '../../node/output-file.ts';
import { writeReport } from '../../report/write-report.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { formatRatings, saveRatings } from '../../store/ratings.ts';
import { logsBeside } from '../../store/run-log.ts';
import { playContest, scheduleOf, warnOfRepeats } from '../contest.ts';
import { defineCommand, type Flags, integerOption, textOption } from '../options.ts';
import { note, print, printable, warn } from '../output.ts';
import {
  htmlOption,
  jsonOption,
  openingOption,
  PLAYER_ARGUMENT,
  PLAYER_OPTIONS,
  RECORDS_OPTIONS,
  simulationsOption,
} from '../player-options.ts';
import {
  crossScores,
  describeStandings,
  type Placing,
  runsAmong,
  standingsRows,
  standingsTable,
} from '../standings-display.ts';

const MAX_ENTRIES = 100;
const MAX_ALL_GAMES = 1_000_000;
/** A run enters this many checkpoints. The number of games grows with its square. */
const DEFAULT_CHECKPOINTS = 10;
const MEAN = 'the mean of all entries';

const OPTIONS = {
  entries: {
    ...PLAYER_ARGUMENT,
    array: true,
    describe: "Each a player, NAME=PLAYER, or a run's checkpoint folder",
  },
  games: integerOption('games', 1, MAX_GAMES, `Games for each pair (default: ${DEFAULT_GAMES})`),
  opening: openingOption,
  ...RECORDS_OPTIONS,
  anchor: textOption(`The entry that is rated 0 (default: ${MEAN})`),
  every: integerOption(
    'every',
    1,
    1e9,
    `Of a run, take every Nth checkpoint and the last, rather than ${DEFAULT_CHECKPOINTS} evenly spread`,
  ),
  simulations: simulationsOption,
  csv: textOption('Also write the standings to this file'),
  html: htmlOption,
  json: jsonOption,
  ...PLAYER_OPTIONS,
} as const;

type TournamentFlags = Flags<typeof OPTIONS>;

function readEntries({ entries: texts, every, simulations = DEFAULT_SIMULATIONS }: TournamentFlags): Entrant[] {
  const sample = every === undefined ? spread(DEFAULT_CHECKPOINTS) : everyNth(every);
  const entries = texts.flatMap((text) => entriesOf(text, simulations, sample));
  if (entries.length > MAX_ENTRIES) {
    throw new InputError(`a tournament takes at most ${MAX_ENTRIES} entries, not ${entries.length}; see --every`);
  }
  const twice = entries.find(({ name }, place) => entries.findIndex((other) => other.name === name) < place);
  if (twice) throw new InputError(`two entries are called ${quote(twice.name)}; tell them apart with NAME=PLAYER`);
  return entries;
}

function placeOf(anchor: string, entries: readonly Entrant[]): number {
  const names = entries.map(({ name }) => name);
  if (names.includes(anchor)) return names.indexOf(anchor);
  throw new InputError(`--anchor ${quote(anchor)} is no entry's name; they are ${names.map(quote).join(', ')}`);
}

/** A run's report shows its checkpoints beside the entries that belong to no run. */
function addToReport(run: string, placings: readonly Placing[], anchor: string): void {
  const logs = logsBeside(run);
  if (logs === undefined) return;
  try {
    const shown = placings.filter(({ checkpoint }) => !checkpoint || checkpoint.run === run);
    saveRatings(logs, standingsRows(shown, anchor));
    writeReport([logs], join(logs, 'report.html'));
    note(`The ratings are now in ${join(logs, 'report.html')}`);
  } catch (error) {
    warn(`the report of ${run} lacks these ratings: ${messageOf(error)}`);
  }
}

async function pageOf(about: string, placings: readonly Placing[], anchor: string): Promise<string> {
  const { tournamentPage } = await import('../../report/results/tournament.ts');
  const standings = placings.map((placing) => ({ ...placing, name: printable(placing.name) }));
  const [rows, scores] = [standingsTable(placings), crossScores(placings)];
  return tournamentPage({ about, anchor: printable(anchor), standings, rows, scores });
}

async function runTournament(flags: TournamentFlags): Promise<void> {
  const { games = DEFAULT_GAMES, anchor = MEAN } = flags;
  const entries = readEntries(flags);
  const schedule = scheduleOf(entries, games, true, flags);
  if (entries.length < 2) throw new InputError('a tournament needs two entries, or a run with two checkpoints');
  if (schedule.length > MAX_ALL_GAMES) {
    throw new InputError(`these entries and --games make ${schedule.length} games; the most is ${MAX_ALL_GAMES}`);
  }
  const anchorPlace = flags.anchor === undefined ? undefined : placeOf(anchor, entries);
  const csv = flags.csv === undefined ? undefined : await OutputFile.claim(flags.csv, FILE_KINDS.standings);
  const html = flags.html === undefined ? undefined : await OutputFile.claim(flags.html, FILE_KINDS.tournamentPage);

  const board = new Scoreboard(schedule);
  const rank = (): Placing[] =>
    board.standings(anchorPlace).map((standing) => ({ ...standing, ...entries[placeOf(standing.name, entries)] }));
  await playContest(
    schedule,
    { ...flags, names: true },
    { add: (game) => board.add(game), describe: () => describeStandings(rank(), anchor) },
  );

  const placings = rank();
  const { rules } = schedule.terms;
  const { distinctGames } = board;
  const heading = `${schedule.length} games (${distinctGames} distinct), ${games} for each pair, ${rules} rules`;
  if (flags.json) {
    const standings = placings.map(({ spec, checkpoint, ...standing }) => ({
      ...standing,
      player: spec,
      ...checkpoint,
    }));
    print(JSON.stringify({ rules, games: schedule.length, distinctGames, anchor, standings }));
  } else {
    print(heading, '', describeStandings(placings, anchor));
  }
  warnOfRepeats(distinctGames, schedule.length);
  await csv?.write(formatRatings(standingsRows(placings, anchor)));
  await html?.write(await pageOf(heading, placings, anchor));
  for (const run of runsAmong(placings)) addToReport(run, placings, anchor);
}

export default defineCommand(
  'tournament <entries..>',
  "Play a round-robin among players or a run's checkpoints, and rate them",
  OPTIONS,
  runTournament,
);
