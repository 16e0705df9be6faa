import { counted, formatTable } from '../../base/format.ts';
import { MAX_GAMES } from '../../base/limits.ts';
import { cardAsCsv, cardAsJson, measureScorecard } from '../../eval/accuracy/scorecard.ts';
import { openSuite } from '../../eval/accuracy/suite-file.ts';
import { BASELINES, DEFAULT_GAMES, DEFAULT_SIMULATIONS, LADDER } from '../../eval/defaults.ts';
import { entriesOf, everyNth } from '../../eval/players/entries.ts';
import { resolvePlayer, resolvePlayers } from '../../eval/players/player-spec.ts';
import { formatCsv } from '../../node/csv.ts';
import { OutputFile } from '../../node/output-file.ts';
import { withPool } from '../../node/pool.ts';
import type { NamedScorecard } from '../../report/results/evaluation.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { defineCommand, type Flags, integerOption, textOption } from '../options.ts';
import { note, print, printable, warn, withProgressBar } from '../output.ts';
import {
  htmlOption,
  jsonOption,
  openingOption,
  PLAYER_ARGUMENT,
  PLAYER_OPTIONS,
  SUITE_OPTIONS,
  simulationsOption,
} from '../player-options.ts';
import { scorecardTables, TIMES, timeRows } from '../scorecard-display.ts';

const OPTIONS = {
  players: {
    ...PLAYER_ARGUMENT,
    array: true,
    describe: "Players, models' paths, or runs' checkpoint folders; the first is compared with the others",
  },
  against: {
    type: 'string',
    array: true,
    requiresArg: true,
    describe: `An opponent; repeat it for more (default: ${LADDER.join(', ')})`,
  },
  csv: textOption('Also write the results to this file'),
  html: htmlOption,
  json: jsonOption,
  games: integerOption('games', 0, MAX_GAMES, `Games against each opponent (default: ${DEFAULT_GAMES})`),
  opening: openingOption,
  ...SUITE_OPTIONS,
  simulations: simulationsOption,
  every: integerOption('every', 1, 1e9, 'Of a run, take only every Nth checkpoint and the last'),
  ...PLAYER_OPTIONS,
} as const;

async function run(options: Flags<typeof OPTIONS>): Promise<void> {
  const { games = DEFAULT_GAMES, simulations = DEFAULT_SIMULATIONS, every = 1, opening, seed } = options;
  const entries = options.players.flatMap((text) => entriesOf(text, simulations, everyNth(every)));
  // A path is shown with its search.
  const names = entries.map(({ name, spec }) => (spec.endsWith(`:${name}`) ? spec : name));
  const opened = openSuite({ ...options, warn });
  const players = resolvePlayers([...entries.map(({ spec }) => spec), ...new Set(options.against ?? LADDER)], {
    ...options,
    rules: opened.rules,
    warn,
    note,
  });
  const opponents = players.splice(names.length);
  const { rules } = players[0];
  const suite = opened.positionsUnder(rules);
  const csv = options.csv === undefined ? undefined : await OutputFile.claim(options.csv, FILE_KINDS.scorecards);
  const html = options.html === undefined ? undefined : await OutputFile.claim(options.html, FILE_KINDS.evaluationPage);
  const baselines = html ? BASELINES.filter((baseline) => !entries.some(({ spec }) => spec === baseline)) : [];
  players.push(...baselines.map((baseline) => resolvePlayer(baseline, { rules })));
  const settings = { opponents: games > 0 ? opponents : [], suite, games, opening, seed };
  const scorecards: NamedScorecard[] = [];
  const cards = (): NamedScorecard[] => scorecards.slice(0, names.length);
  const referenceFor = (index: number): NamedScorecard | undefined => (index > 0 ? scorecards[0] : undefined);
  const labelOf = (index: number): object => ({
    player: names[index],
    iteration: entries[index].checkpoint?.iteration,
  });

  function formatCards(): string {
    const rows = cards().map((card, index) => ({ ...labelOf(index), rules, ...cardAsCsv(card, referenceFor(index)) }));
    return formatCsv(Object.keys(rows[rows.length - 1]), rows);
  }

  await withProgressBar((progress) =>
    withPool(options.workers, async (pool) => {
      for (const [index, player] of players.entries()) {
        const show = (fraction: number, step: string): void =>
          progress.update((index + fraction) / players.length, `${player.name} ${step}`);
        const isBaseline = index >= names.length;
        const card = await measureScorecard(pool, player, isBaseline ? { ...settings, opponents: [] } : settings, show);
        scorecards.push({ ...card, name: printable([...names, ...baselines][index]), isBaseline });
        // After each player, so that an interrupted evaluation keeps what it has measured.
        await csv?.write(formatCards());
      }
    }),
  );
  if (options.json) {
    const results = cards().map((card, index) => ({ ...labelOf(index), ...cardAsJson(card, referenceFor(index)) }));
    print(JSON.stringify({ rules, games, positions: suite.length, players: results }));
  } else {
    for (const [heading, rows] of scorecardTables(cards(), games, suite.length)) print(heading, formatTable(rows), '');
    print(TIMES, formatTable(timeRows(cards())));
  }
  if (!html) return;
  const { evaluationPage } = await import('../../report/results/evaluation.ts');
  const tables = scorecardTables(scorecards, games, suite.length).set(TIMES, [['', 'time'], ...timeRows(scorecards)]);
  const about = `${counted(suite.length, 'solved position')} of the suite ${options.suite ?? 'test'}, ${rules} rules.`;
  await html.write(evaluationPage(printable(about), scorecards, tables));
}

export default defineCommand(
  'evaluate <players..>',
  'Measure scores, accuracy and time per move of players or whole runs',
  OPTIONS,
  run,
);
