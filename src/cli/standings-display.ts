import { formatTable, type TextTable } from '../base/format.ts';
import type { TournamentStanding } from '../eval/matches/standings.ts';
import type { Entrant } from '../eval/players/entries.ts';
import type { CsvRow } from '../node/csv.ts';
import { formatElo, formatInterval, formatScore, printable } from './output.ts';

export type Placing = TournamentStanding & Entrant;

function ratingCells({ elo, eloInterval }: TournamentStanding): string[] {
  return [formatElo(elo), formatInterval(eloInterval, formatElo)];
}

function label(placings: readonly Placing[], place: number): string {
  return `${String(place + 1).padStart(String(placings.length).length)} ${printable(placings[place].name)}`;
}

export function standingsTable(placings: readonly Placing[]): TextTable {
  const rows = placings.map((placing, place) => {
    const { score, games, wins, draws, losses, forfeits } = placing;
    const counts = [games, wins, draws, losses, forfeits].map(String);
    return [label(placings, place), ...ratingCells(placing), formatScore(score), ...counts];
  });
  return [['', 'Elo', '95% interval', 'Score', 'Games', 'Won', 'Drawn', 'Lost', 'Forfeits'], ...rows];
}

export function crossScores(placings: readonly Placing[]): (number | undefined)[][] {
  return placings.map(({ against }) =>
    placings.map((opponent) => against.find(({ name, games }) => name === opponent.name && games > 0)?.score),
  );
}

function crossTable(placings: readonly Placing[]): string {
  const rows = crossScores(placings).map((scores, place) => [
    label(placings, place),
    ...scores.map((score) => score?.toFixed(2) ?? '-'),
  ]);
  return formatTable([['', ...placings.map((_, place) => String(place + 1))], ...rows]);
}

/** The folders of the runs whose checkpoints took part. */
export function runsAmong(placings: readonly Placing[]): string[] {
  return [...new Set(placings.flatMap(({ checkpoint }) => checkpoint?.run ?? []))];
}

function runTable(placings: readonly Placing[], run: string): string {
  const rows = placings
    .flatMap((placing) => (placing.checkpoint?.run === run ? [{ ...placing, ...placing.checkpoint }] : []))
    .sort((a, b) => a.iteration - b.iteration)
    .map((placing) => [String(placing.iteration), ...ratingCells(placing)]);
  return `Elo over the run ${printable(run)}\n${formatTable([['Iteration', 'Elo', '95% interval'], ...rows])}`;
}

export function describeStandings(placings: readonly Placing[], anchor: string): string {
  return [
    `Standings. The anchor, at Elo 0, is ${printable(anchor)}\n${formatTable(standingsTable(placings))}`,
    `Cross-table: the score of each row against each column\n${crossTable(placings)}`,
    ...runsAmong(placings).map((run) => runTable(placings, run)),
  ].join('\n\n');
}

export function standingsRows(placings: readonly Placing[], anchor: string): CsvRow[] {
  const rounded = (elo: number): number => Number(elo.toFixed(1));
  return placings.map(({ spec, checkpoint, score, elo, eloInterval: [low, high], against: _, ...counts }) => ({
    ...counts,
    player: spec,
    iteration: checkpoint?.iteration,
    score: Number(score.toFixed(4)),
    elo: rounded(elo),
    elo_low: rounded(low),
    elo_high: rounded(high),
    anchor,
  }));
}
