import { formatTable } from '../../base/format.ts';
import { MAX_GAMES } from '../../base/limits.ts';
import { loadSuite } from '../../eval/accuracy/accuracy.ts';
import { cardAsCsv, compareCards, examine, type Measure, type Scorecard } from '../../eval/accuracy/scorecard.ts';
import { DEFAULT_GAMES, DEFAULT_SIMULATIONS, LADDER } from '../../eval/defaults.ts';
import type { AccuracyOptions, ArenaOptions } from '../../eval/library.ts';
import { entriesOf, everyNth } from '../../eval/players/entries.ts';
import { resolvePlayers } from '../../eval/players/player-spec.ts';
import { formatCsv } from '../../node/csv.ts';
import { OutputFile } from '../../node/output-file.ts';
import { withPool } from '../../node/pool.ts';
import { FILE_KINDS } from '../../store/kinds.ts';
import { type Command, integerOption, textOption } from '../options.ts';
import { formatInterval, formatMilliseconds, print, warn, withProgress } from '../output.ts';
import { openingOption, PLAYER, PLAYER_OPTIONS, SUITE_OPTIONS, simulationsOption } from '../player-options.ts';

interface EvaluateArguments extends ArenaOptions, AccuracyOptions {
  readonly players: readonly string[];
  readonly against?: readonly string[];
  readonly csv?: string;
  readonly simulations?: number;
  readonly every?: number;
}

interface Row {
  readonly name: string;
  readonly measures: readonly Measure[];
}

function printMeasures(title: string, kind: Measure['kind'], rows: readonly Row[]): void {
  const ofKind = (row: Row): Measure[] => row.measures.filter((measure) => measure.kind === kind);
  if (rows.length === 0 || ofKind(rows[0]).length === 0) return;
  const format = (share: number): string => (kind === 'score' ? share.toFixed(2) : (100 * share).toFixed(1));
  const cell = ({ value, interval }: Measure): string => `${format(value)} (${formatInterval(interval, format)})`;
  const header = ['', ...ofKind(rows[0]).map((measure) => measure.subject)];
  print(title, formatTable([header, ...rows.map((row) => [row.name, ...ofKind(row).map(cell)])]), '');
}

function printCards(names: readonly string[], cards: readonly Scorecard[], games: number, positions: number): void {
  const rows = cards.map((card, index) => ({ name: names[index], measures: card.measures }));
  const differences = cards.map((card, index) => ({ name: names[index], measures: compareCards(card, cards[0]) }));
  printMeasures(`Score in ${games} games against each opponent (95% interval)`, 'score', rows);
  printMeasures(`Score minus that of ${names[0]} (paired 95% interval)`, 'score', differences.slice(1));
  printMeasures(`Percent mistakes on ${positions} solved positions (95% interval)`, 'mistakes', rows);
  printMeasures(`Percent mistakes minus those of ${names[0]} (paired 95% interval)`, 'mistakes', differences.slice(1));
  const times = cards.map((card, index) => [names[index], `${formatMilliseconds(card.millisecondsPerMove)} ms`]);
  print('Time per move on those positions', formatTable(times));
}

async function runEvaluate(options: EvaluateArguments): Promise<void> {
  const { games = DEFAULT_GAMES, simulations = DEFAULT_SIMULATIONS, every = 1, opening, seed } = options;
  const entries = options.players.flatMap((text) => entriesOf(text, simulations, everyNth(every)));
  // A path is shown with its search.
  const names = entries.map(({ name, spec }) => (spec.endsWith(`:${name}`) ? spec : name));
  const players = resolvePlayers([...entries.map(({ spec }) => spec), ...new Set(options.against ?? LADDER)], {
    ...options,
    warn,
  });
  const opponents = players.splice(names.length);
  const { rules } = players[0];
  const suite = loadSuite(rules, { ...options, warn });
  const csv = options.csv === undefined ? undefined : await OutputFile.claim(options.csv, FILE_KINDS.scorecards);
  const examination = { opponents: games > 0 ? opponents : [], suite, games, opening, seed };
  const cards: Scorecard[] = [];

  function formatCards(): string {
    const rows = cards.map((card, index) => ({
      player: names[index],
      iteration: entries[index].checkpoint?.iteration,
      rules,
      ...cardAsCsv(card, index > 0 ? cards[0] : undefined),
    }));
    return formatCsv(Object.keys(rows[rows.length - 1]), rows);
  }

  await withProgress((progress) =>
    withPool(options.workers, async (pool) => {
      for (const [index, player] of players.entries()) {
        const show = (fraction: number, step: string): void =>
          progress.update((index + fraction) / players.length, `${player.name} ${step}`);
        cards.push(await examine(pool, player, examination, show));
        // After each player, so that an interrupted evaluation keeps what it has measured.
        await csv?.write(formatCards());
      }
    }),
  );
  printCards(names, cards, games, suite.length);
}

export const register: Command = (parser) =>
  parser.command(
    'evaluate <players..>',
    'Measure scores, accuracy and time per move of players or whole runs',
    (command) =>
      command
        .positional('players', {
          ...PLAYER,
          array: true,
          describe: "Players, models' paths, or runs' checkpoint folders; the first is compared with the others",
        })
        .options({
          against: {
            type: 'string',
            array: true,
            requiresArg: true,
            describe: `An opponent; repeat it for more (default: ${LADDER.join(', ')})`,
          },
          csv: textOption('Also write the results to this file'),
          games: integerOption('games', 0, MAX_GAMES, `Games against each opponent (default: ${DEFAULT_GAMES})`),
          opening: openingOption,
          ...SUITE_OPTIONS,
          simulations: simulationsOption,
          every: integerOption('every', 1, 1e9, 'Of a run, take only every Nth checkpoint and the last'),
          ...PLAYER_OPTIONS,
        }),
    (flags) => runEvaluate(flags),
  );
