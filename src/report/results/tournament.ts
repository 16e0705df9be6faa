import type { TextTable } from '../../base/format.ts';
import type { TournamentStanding } from '../../eval/matches/standings.ts';
import { drawCrossTable, drawIntervals } from '../../figures/comparisons.ts';
import { figure } from '../../figures/figure.ts';
import { figures, nodeDom, resultPage, table } from './html.ts';

export interface TournamentResults {
  readonly about: string;
  readonly anchor: string;
  readonly standings: readonly Pick<TournamentStanding, 'name' | 'elo' | 'eloInterval'>[];
  readonly rows: TextTable;
  readonly scores: readonly (readonly (number | undefined)[])[];
}

export function tournamentPage({ about, anchor, standings, rows, scores }: TournamentResults): string {
  const estimates = standings.map(({ name, elo, eloInterval }) => ({ name, value: elo, interval: eloInterval }));
  const ratings = drawIntervals(nodeDom, {
    title: `Ratings with 95% intervals, where 0 is ${anchor}`,
    xTitle: 'Elo',
    groups: [{ name: '', estimates }],
    decimals: 0,
  });
  const names = standings.map(({ name }) => name);
  return resultPage('tournament', 'Tournament', [
    nodeDom.html('p', {}, `${about}. A draw counts half. Ratings compare only within one tournament.`),
    table(rows),
    figures(
      figure(nodeDom, ratings, 'ratings'),
      figure(nodeDom, drawCrossTable(nodeDom, names, scores), 'cross-table'),
    ),
  ]);
}
