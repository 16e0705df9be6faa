import type { Table } from '../../base/format.ts';
import type { Standing } from '../../eval/matches/standings.ts';
import { drawCrossTable, drawIntervals } from '../../figures/comparisons.ts';
import { figure } from '../../figures/figure.ts';
import { figures, handout, pen, table } from './handout.ts';

export interface TournamentResults {
  readonly about: string;
  readonly anchor: string;
  readonly standings: readonly Pick<Standing, 'name' | 'elo' | 'eloInterval'>[];
  readonly rows: Table;
  readonly scores: readonly (readonly (number | undefined)[])[];
}

export function tournamentPage({ about, anchor, standings, rows, scores }: TournamentResults): string {
  const entrants = standings.map(({ name, elo, eloInterval }) => ({ name, value: elo, interval: eloInterval }));
  const ratings = drawIntervals(pen, {
    title: `Ratings with 95% intervals, where 0 is ${anchor}`,
    xTitle: 'Elo',
    groups: [{ name: '', entrants }],
    format: (elo) => String(Math.round(elo)),
  });
  const names = standings.map(({ name }) => name);
  return handout('tournament', 'Tournament', [
    pen.html('p', {}, `${about}. A draw counts half. Ratings compare only within one tournament.`),
    table(rows),
    figures(figure(pen, ratings, 'ratings'), figure(pen, drawCrossTable(pen, names, scores), 'cross-table')),
  ]);
}
