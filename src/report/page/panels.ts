// The plots of each section of the page, as data.
import { PHASE_PIECES, PHASES } from '../../env/suite.ts';
import type { Metric, RunLog, Yardstick } from '../../store/run-log.ts';
import { startRows } from '../../store/start-rows.ts';
import type { ReportData } from '../data.ts';
import type { Line, Plot } from './charts.ts';
import { type Axis, groupCourses, ratingCurve } from './curves.ts';
import type { Group } from './groups.ts';

// Okabe and Ito's colours, which stay apart with colour blindness. Dashes take over when they run out.
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
const DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3]];
const GREYS = ['#888888', '#a8875a'];

export interface Panel extends Omit<Plot, 'xTitle'> {
  readonly title: string;
}

function curveLine(name: string, index: number): Line {
  const dash = DASHES[Math.floor(index / COLOURS.length) % DASHES.length];
  return { name, colour: COLOURS[index % COLOURS.length], dash };
}

function levelLine(name: string, index: number): Line {
  return { name, colour: GREYS[Math.floor(index / 3) % GREYS.length], dash: DASHES[1 + (index % 3)] };
}

function ratingPanels({ runs }: ReportData, groups: readonly Group[], axis: Axis): Panel[] {
  const others = runs.flatMap(({ ratings }) => ratings.filter(({ iteration }) => iteration === undefined));
  const names = [...new Set(others.map(({ name }) => name))];
  return runs.map((run) => {
    const group = groups.findIndex((each) => each.runs.includes(run));
    return {
      title: `Elo of ${run.name}, where 0 is ${run.ratings[0]?.anchor}`,
      unit: ' Elo',
      curves: [{ ...curveLine(run.name, group), points: ratingCurve(run, axis) }],
      levels: run.ratings
        .filter((rating) => others.includes(rating))
        .map(({ name, elo }) => ({ ...levelLine(name, names.indexOf(name)), y: elo })),
      yRange: {},
    };
  });
}

/** By the id of their section. Plots of what no run has logged are left out. */
export function panelsOf(data: ReportData, groups: readonly Group[], axis: Axis): Record<string, Panel[]> {
  const yardsticks = data.runs.flatMap((run) => Object.values(run.yardsticks));
  const varies = (key: keyof Yardstick): boolean => new Set(yardsticks.map((each) => each[key])).size > 1;

  /** Only the iterations whose yardstick `fits` are drawn. */
  function panel(
    metric: Metric,
    title: string,
    unit: string,
    fits: (yardstick: Yardstick) => boolean = () => true,
  ): Panel {
    const part = (run: RunLog): RunLog => {
      const rows = run.rows.filter((row) => fits(run.yardsticks[row.iteration]));
      // The start was measured as the first iteration was.
      return { ...run, rows: rows[0] === run.rows[0] ? [...startRows(run.start), ...rows] : rows };
    };
    const curves = groups.flatMap(({ name, runs }, index) =>
      groupCourses({ runs: runs.map(part) }, metric, axis).map((course) => ({ ...curveLine(name, index), ...course })),
    );
    return { title, unit, curves, levels: [], yRange: {} };
  }

  /** What was measured in different ways, as `describe` tells them apart, never shares a plot. */
  function apart(metric: Metric, unit: string, describe: (yardstick: Yardstick) => string): Panel[] {
    const titles = [...new Set(yardsticks.map(describe))];
    return titles.map((title) => panel(metric, title, unit, (yardstick) => describe(yardstick) === title));
  }

  const searchOf = ({ simulations }: Yardstick): string => (varies('simulations') ? ` of net:${simulations}` : '');
  const accuracy = (player: 'policy' | 'search'): Panel[] =>
    PHASES.flatMap((phase) => {
      const levels = data.baselines.map(({ name, mistakes }, index) => ({
        ...levelLine(name, index),
        y: mistakes[phase],
      }));
      const pieces = `${phase} (${PHASE_PIECES[phase].join('–')} pieces)`;
      const title = (yardstick: Yardstick): string =>
        `Percent mistakes${player === 'search' ? searchOf(yardstick) : ''}, ${pieces}`;
      return apart(`${player}_${phase}`, '% mistakes', title).map((each) => ({ ...each, levels }));
    });
  const arena = apart('arena_score', ' points a game', (yardstick) => {
    const opening = varies('opening') ? `, openings of ${yardstick.opening}` : '';
    return `Arena score${searchOf(yardstick)} against ${yardstick.baseline ?? 'the baseline'}${opening}`;
  });
  const even = { ...levelLine('even with the baseline', 0), y: 0.5 };

  const sections: Record<string, Panel[]> = {
    ratings: ratingPanels(data, groups, axis),
    policy: accuracy('policy'),
    search: accuracy('search'),
    learning: [
      ...arena.map((each) => ({ ...each, levels: [even], yRange: { min: 0, max: 1 } })),
      panel('policy_loss', 'Policy loss', ' nats'),
      panel('value_loss', 'Value loss', ''),
      panel('held_out_loss', 'Value loss on new samples, before they are trained on', ''),
      panel('policy_entropy', 'Policy entropy', ' nats'),
      panel('gradient_norm', 'Gradient norm, before clipping', ''),
    ],
    throughput: [
      panel('games_per_second', 'Self-play games per second', ' games a second'),
      panel('evaluations_per_game', 'Evaluations per game', ' evaluations a game'),
      panel('learning_rate', 'Learning rate', ' (learning rate)'),
    ].map((each) => ({ ...each, yRange: { min: 0 } })),
  };
  const isLogged = ({ curves }: Panel): boolean => curves.some(({ points }) => points.length > 0);
  return Object.fromEntries(Object.entries(sections).map(([id, panels]) => [id, panels.filter(isLogged)]));
}
