import { loadSuite } from '../eval/accuracy.ts';
import type { AccuracyOptions, ArenaOptions } from '../eval/library.ts';
import { cardAsCsv, compareCards, entrantsOf, examine, type Measure, type Scorecard } from '../eval/scorecard.ts';
import { DEFAULT_GAMES, DEFAULT_SIMULATIONS, LADDER } from '../eval/settings.ts';
import { formatCsv } from '../node/csv.ts';
import { resolvePlayers } from '../node/player-spec.ts';
import { withPool } from '../node/pool.ts';
import {
  formatInterval,
  formatMilliseconds,
  formatTable,
  print,
  requireWritable,
  warn,
  withProgress,
  writeOutput,
} from './judging-output.ts';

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

export async function runEvaluate(options: EvaluateArguments): Promise<void> {
  const { csv, games = DEFAULT_GAMES, simulations = DEFAULT_SIMULATIONS, every = 1, opening, seed } = options;
  const entrants = options.players.flatMap((text) => entrantsOf(text, simulations, every));
  const names = entrants.map((entrant) => entrant.spec);
  const players = resolvePlayers([...names, ...new Set(options.against ?? LADDER)], { ...options, warn });
  const opponents = players.splice(names.length);
  const { rules } = players[0];
  const suite = loadSuite(rules, { ...options, warn });
  if (csv !== undefined) requireWritable(csv);
  const examination = { opponents: games > 0 ? opponents : [], suite, games, opening, seed };
  const cards: Scorecard[] = [];

  function saveCsv(path: string): void {
    const rows = cards.map((card, index) => ({
      player: names[index],
      iteration: entrants[index].iteration,
      rules,
      ...cardAsCsv(card, index > 0 ? cards[0] : undefined),
    }));
    writeOutput(path, formatCsv(Object.keys(rows[rows.length - 1]), rows));
  }

  await withProgress((progress) =>
    withPool(options.workers, async (pool) => {
      for (const [index, player] of players.entries()) {
        const show = (fraction: number, step: string): void =>
          progress.update((index + fraction) / players.length, `${player.name} ${step}`);
        cards.push(await examine(pool, player, examination, show));
        // After each player, so that an interrupted evaluation keeps what it has measured.
        if (csv !== undefined) saveCsv(csv);
      }
    }),
  );
  printCards(names, cards, games, suite.length);
}
