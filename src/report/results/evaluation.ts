import type { TextTable } from '../../base/format.ts';
import { PHASE_PIECES, type Phase } from '../../env/suite.ts';
import { KIND_NAMES, type MistakeKind } from '../../eval/accuracy/mistake-kinds.ts';
import type { Measurement, Scorecard } from '../../eval/accuracy/scorecard.ts';
import { drawCosts, drawIntervals, type Estimate } from '../../figures/comparisons.ts';
import { figure } from '../../figures/figure.ts';
import { figures, nodeDom, resultPage, table } from './html.ts';

export interface NamedScorecard extends Scorecard {
  readonly name: string;
  readonly isBaseline?: boolean;
}

const HOW_TO_READ =
  'A mistake gives away a win or a draw, so fewer is better. ' +
  'Hollow marks are baselines, on the same positions: safe plays at the level of chance.';

/** How each kind of measure is drawn. */
const PLOTS = {
  mistakes: {
    title: 'Mistakes by phase',
    heading: (phase: string): string =>
      phase === 'all' ? 'All' : `${phase}: ${PHASE_PIECES[phase as Phase].join(' to ')} pieces placed`,
  },
  kinds: { title: 'Mistakes by kind', heading: (kind: string): string => KIND_NAMES[kind as MistakeKind] },
  score: { title: 'Scores', heading: (opponent: string): string => `Against ${opponent}` },
};

const POINTS = { xTitle: 'points a game; a draw counts half', range: [0, 1] as const, decimals: 2 };
const PERCENT = { xTitle: 'percent mistakes', decimals: 1 };

function estimateOf(
  { name, isBaseline }: NamedScorecard,
  { kind, value, interval: [low, high] }: Measurement,
): Estimate {
  const scale = kind === 'score' ? 1 : 100;
  return { name, isBaseline, value: scale * value, interval: [scale * low, scale * high] };
}

function intervalFigures(kind: Measurement['kind'], all: readonly NamedScorecard[]): HTMLElement[] {
  const { title, heading } = PLOTS[kind];
  const ofKind = ({ measures }: NamedScorecard): Measurement[] => measures.filter((measure) => measure.kind === kind);
  const players = all.filter((player) => ofKind(player).length > 0);
  if (players.length === 0) return [];
  const groups = ofKind(players[0]).map(({ subject }, at) => ({
    name: heading(subject),
    estimates: players.map((player) => estimateOf(player, ofKind(player)[at])),
  }));
  const scale = kind === 'score' ? POINTS : PERCENT;
  return [figure(nodeDom, drawIntervals(nodeDom, { title: `${title}, with 95% intervals`, groups, ...scale }), title)];
}

export function evaluationPage(
  about: string,
  players: readonly NamedScorecard[],
  tables: ReadonlyMap<string, TextTable>,
): string {
  const { html } = nodeDom;
  const isOverall = ({ kind, subject }: Measurement): boolean => kind === 'mistakes' && subject === 'all';
  const estimates = players.map((player) => ({
    ...estimateOf(player, player.measures.find(isOverall) as Measurement),
    milliseconds: player.millisecondsPerMove,
  }));
  const title = 'Mistakes against time a move';
  return resultPage('evaluate', 'Evaluation', [
    html('p', {}, `${about} ${HOW_TO_READ}`),
    figures(
      ...intervalFigures('mistakes', players),
      ...intervalFigures('kinds', players),
      figure(nodeDom, drawCosts(nodeDom, { title, yTitle: 'percent mistakes, all positions', estimates }), title),
      ...intervalFigures('score', players),
    ),
    ...[...tables].flatMap(([heading, rows]) => [html('h2', {}, heading), table(rows)]),
  ]);
}
