// The plots of each section of the page, as data.
import type { Rules } from '../../env/rules.ts';
import { PHASE_PIECES, PHASES } from '../../env/suite.ts';
import { type CurvePlot, curveLine, levelLine } from '../../figures/curves.ts';
import type { ArenaSettings, Metric, MetricsRow, RunLog } from '../../store/run-log.ts';
import { startRows } from '../../store/start-rows.ts';
import { type ReportData, rulesOf } from '../data.ts';
import { groupSeries, POOLED, pooledScores, ratingCurve, type XAxis } from './curves.ts';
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
  const openings = new Set(data.runs.flatMap((run) => Object.values(run.arenaSettings).map(({ opening }) => opening)));
  const ruleSets = [...new Set(data.runs.map(rulesOf))];

  /** A plot for each title that the iterations have, and for each rule set, so that unlike measures never share one. */
  function panels(
    metric: Metric,
    yTitle: string,
    describe: string | ((settings: ArenaSettings) => string),
    levelsUnder: (rules: Rules) => Panel['levels'] = () => [],
    pool: (rows: readonly MetricsRow[]) => readonly MetricsRow[] = (rows) => rows,
  ): Panel[] {
    const titleOf = typeof describe === 'string' ? () => describe : describe;
    const titles = [...new Set(data.runs.flatMap((run) => Object.values(run.arenaSettings).map(titleOf)))];
    const panel = (title: string, rules: Rules): Panel => {
      const part = (run: RunLog): RunLog => {
        const rows = run.rows.filter((row) => titleOf(run.arenaSettings[row.iteration]) === title);
        // The start was measured as the first iteration was.
        return { ...run, rows: pool(rows[0] === run.rows[0] ? [...startRows(run.start), ...rows] : rows) };
      };
      const curves = groups.flatMap(({ name, runs }, index) =>
        (rulesOf(runs[0]) === rules ? groupSeries({ runs: runs.map(part) }, metric, axis) : []).map((series) => ({
          ...curveLine(name, index),
          ...series,
        })),
      );
      const whole = ruleSets.length > 1 ? `${title}, ${rules} rules` : title;
      return { title: whole, yTitle, curves, levels: levelsUnder(rules) };
    };
    return ruleSets.flatMap((rules) => titles.map((title) => panel(title, rules)));
  }

  const searcher = ({ simulations = 'N' }: ArenaSettings): string => `net:${simulations}`;
  const accuracy = (player: 'policy' | 'search'): Panel[] => {
    const byPhase = PHASES.map((phase) => {
      const levels = (rules: Rules): Panel['levels'] =>
        data.baselines
          .filter((baseline) => baseline.rules === rules)
          .map(({ name, mistakes }, index) => ({ ...levelLine(name, index), y: mistakes[phase] }));
      const pieces = `${phase} (${PHASE_PIECES[phase].join('–')} pieces)`;
      const title = (settings: ArenaSettings): string =>
        `Mistakes ${player === 'search' ? `with search, ${searcher(settings)}` : 'without search'}, ${pieces}`;
      return panels(`${player}_${phase}`, 'percent mistakes', title, levels);
    });
    // The phases of one measure stand side by side.
    return byPhase[0].flatMap((_, measure) => byPhase.map((each) => each[measure]));
  };
  const arenaTitle = (settings: ArenaSettings): string => {
    const opening = openings.size > 1 ? `, openings of ${settings.opening}` : '';
    return `Arena score of ${searcher(settings)} against ${settings.baseline ?? 'the baseline'}${opening}`;
  };
  const pooledTitle = (settings: ArenaSettings): string => `${arenaTitle(settings)}, ${POOLED} checkpoints pooled`;
  const even = { ...levelLine('even with the baseline', 0), y: 0.5 };

  const sections: Record<string, Panel[]> = {
    ratings: ratingPanels(data, groups, axis),
    policy: accuracy('policy'),
    search: accuracy('search'),
    learning: [
      [
        ...panels('arena_score', 'points a game', arenaTitle, () => [even]),
        ...panels('arena_score', 'points a game', pooledTitle, () => [even], pooledScores),
        ...panels('gate_score', 'points a game', 'Gate: score against the weights of self-play'),
      ].map((each) => ({ ...each, yRange: [0, 1] as const })),
      panels('policy_loss', 'nats', 'Policy loss'),
      panels('value_loss', 'loss', 'Value loss'),
      panels('held_out_loss', 'loss', 'Value loss on new samples, before they are trained on'),
      panels('policy_entropy', 'nats', 'Policy entropy'),
      panels('gradient_norm', 'norm', 'Gradient norm, before clipping'),
    ].flat(),
    throughput: [
      ...panels('games_per_second', 'games a second', 'Self-play games per second'),
      ...panels('evaluations_per_game', 'evaluations a game', 'Evaluations per game'),
      ...panels('learning_rate', 'learning rate', 'Learning rate'),
    ].map((each) => ({ ...each, fromZero: true })),
  };
  const isLogged = ({ curves }: Panel): boolean => curves.some(({ points }) => points.length > 0);
  return Object.fromEntries(Object.entries(sections).map(([id, panels]) => [id, panels.filter(isLogged)]));
}
