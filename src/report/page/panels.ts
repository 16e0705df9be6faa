// The plots of each section of the page, as data.
import { PHASE_PIECES, PHASES } from '../../env/suite.ts';
import { type CurvePlot, curveLine, levelLine } from '../../figures/curves.ts';
import type { ArenaSettings, Metric, RunLog } from '../../store/run-log.ts';
import { startRows } from '../../store/start-rows.ts';
import type { ReportData } from '../data.ts';
import { groupSeries, ratingCurve, type XAxis } from './curves.ts';
import type { RunGroup } from './groups.ts';

export type Panel = Omit<CurvePlot, 'xTitle'>;

function ratingPanels({ runs }: ReportData, groups: readonly RunGroup[], axis: XAxis): Panel[] {
  const others = runs.flatMap(({ ratings }) => ratings.filter(({ iteration }) => iteration === undefined));
  const names = [...new Set(others.map(({ name }) => name))];
  return runs.map((run) => {
    const group = groups.findIndex((each) => each.runs.includes(run));
    return {
      title: `Elo of ${run.name}, where 0 is ${run.ratings[0]?.anchor}`,
      yTitle: 'Elo',
      curves: [{ ...curveLine(run.name, group), points: ratingCurve(run, axis) }],
      levels: run.ratings
        .filter((rating) => others.includes(rating))
        .map(({ name, elo }) => ({ ...levelLine(name, names.indexOf(name)), y: elo })),
    };
  });
}

/** By the id of their section. Plots of what no run has logged are left out. */
export function panelsOf(data: ReportData, groups: readonly RunGroup[], axis: XAxis): Record<string, Panel[]> {
  const arenaSettings = data.runs.flatMap((run) => Object.values(run.arenaSettings));
  const varies = (key: keyof ArenaSettings): boolean => new Set(arenaSettings.map((each) => each[key])).size > 1;

  /** Only the iterations whose settings `fits` are drawn. */
  function panel(
    metric: Metric,
    title: string,
    yTitle: string,
    fits: (settings: ArenaSettings) => boolean = () => true,
  ): Panel {
    const part = (run: RunLog): RunLog => {
      const rows = run.rows.filter((row) => fits(run.arenaSettings[row.iteration]));
      // The start was measured as the first iteration was.
      return { ...run, rows: rows[0] === run.rows[0] ? [...startRows(run.start), ...rows] : rows };
    };
    const curves = groups.flatMap(({ name, runs }, index) =>
      groupSeries({ runs: runs.map(part) }, metric, axis).map((series) => ({ ...curveLine(name, index), ...series })),
    );
    return { title, yTitle, curves, levels: [] };
  }

  /** What was measured in different ways, as `describe` tells them apart, never shares a plot. */
  function apart(metric: Metric, yTitle: string, describe: (settings: ArenaSettings) => string): Panel[] {
    const titles = [...new Set(arenaSettings.map(describe))];
    return titles.map((title) => panel(metric, title, yTitle, (settings) => describe(settings) === title));
  }

  const searchOf = ({ simulations }: ArenaSettings): string => (varies('simulations') ? ` of net:${simulations}` : '');
  const accuracy = (player: 'policy' | 'search'): Panel[] =>
    PHASES.flatMap((phase) => {
      const levels = data.baselines.map(({ name, mistakes }, index) => ({
        ...levelLine(name, index),
        y: mistakes[phase],
      }));
      const pieces = `${phase} (${PHASE_PIECES[phase].join('–')} pieces)`;
      const title = (settings: ArenaSettings): string =>
        `Percent mistakes${player === 'search' ? searchOf(settings) : ''}, ${pieces}`;
      return apart(`${player}_${phase}`, 'percent mistakes', title).map((each) => ({ ...each, levels }));
    });
  const arena = apart('arena_score', 'points a game', (settings) => {
    const opening = varies('opening') ? `, openings of ${settings.opening}` : '';
    return `Arena score${searchOf(settings)} against ${settings.baseline ?? 'the baseline'}${opening}`;
  });
  const even = { ...levelLine('even with the baseline', 0), y: 0.5 };

  const sections: Record<string, Panel[]> = {
    ratings: ratingPanels(data, groups, axis),
    policy: accuracy('policy'),
    search: accuracy('search'),
    learning: [
      ...arena.map((each) => ({ ...each, levels: [even], yRange: [0, 1] as const })),
      panel('policy_loss', 'Policy loss', 'nats'),
      panel('value_loss', 'Value loss', 'loss'),
      panel('held_out_loss', 'Value loss on new samples, before they are trained on', 'loss'),
      panel('policy_entropy', 'Policy entropy', 'nats'),
      panel('gradient_norm', 'Gradient norm, before clipping', 'norm'),
    ],
    throughput: [
      panel('games_per_second', 'Self-play games per second', 'games a second'),
      panel('evaluations_per_game', 'Evaluations per game', 'evaluations a game'),
      panel('learning_rate', 'Learning rate', 'learning rate'),
    ].map((each) => ({ ...each, fromZero: true })),
  };
  const isLogged = ({ curves }: Panel): boolean => curves.some(({ points }) => points.length > 0);
  return Object.fromEntries(Object.entries(sections).map(([id, panels]) => [id, panels.filter(isLogged)]));
}
