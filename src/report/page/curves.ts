import { PHASES } from '../../env/suite.ts';
import { mean, percentInterval } from '../../eval/statistics.ts';
import type { CurvePoint, Series } from '../../figures/curves.ts';
import type { Metric, MetricsRow, RunLog } from '../../store/run-log.ts';
import { positionsAt, type ReportedRun } from '../data.ts';
import type { RunGroup } from './groups.ts';

export const X_AXES = ['seconds', 'games', 'iteration'] as const;
export type XAxis = (typeof X_AXES)[number];

/** Scores and rates of mistakes have an interval; losses and speeds have none. */
function intervalOf(run: RunLog, row: MetricsRow, metric: Metric, value: number): readonly (number | undefined)[] {
  if (metric === 'arena_score') return [row.arena_low, row.arena_high];
  if (metric === 'gate_score')
    return [Math.max(0, value - (row.gate_margin ?? 0)), Math.min(1, value + (row.gate_margin ?? 0))];
  if (!PHASES.some((phase) => metric.endsWith(`_${phase}`))) return [];
  const positions = positionsAt(run, row.iteration, metric.startsWith('policy') ? 'policy' : 'search');
  return percentInterval(value, positions / PHASES.length);
}

function runCurve(run: RunLog, metric: Metric, axis: XAxis): CurvePoint[] {
  return run.rows.flatMap((row) => {
    const y = row[metric];
    if (y === undefined) return [];
    const [low = y, high = y] = intervalOf(run, row, metric, y);
    return [{ x: row[axis], y, low, high }];
  });
}

/** One checkpoint plays few games, so the scores of this many are also shown as one. */
export const POOLED = 5;

/** A row for each whole block of checkpoints, with the score of all their games. The newest block ends with the run. */
export function pooledScores(rows: readonly MetricsRow[]): MetricsRow[] {
  const trained = rows.filter(({ iteration, arena_score }) => iteration > 0 && arena_score !== undefined);
  if (trained.length < 2 * POOLED) return [];
  return Array.from({ length: Math.floor(trained.length / POOLED) }, (_, index) => {
    const start = (trained.length % POOLED) + index * POOLED;
    const block = trained.slice(start, start + POOLED);
    const meanOf = (metric: Metric): number => mean(block.map((row) => row[metric] ?? 0));
    const score = meanOf('arena_score');
    const margin =
      Math.hypot(...block.map(({ arena_low = 0, arena_high = 1 }) => (arena_high - arena_low) / 2)) / POOLED;
    const [arena_low, arena_high] = [Math.max(0, score - margin), Math.min(1, score + margin)];
    return { ...block[Math.floor(POOLED / 2)], arena_score: score, arena_low, arena_high };
  });
}

/** The curve's height at each of the ascending `places`, or `undefined` beyond its ends. */
function interpolate(curve: readonly CurvePoint[], places: readonly number[]): (number | undefined)[] {
  let next = 0;
  return places.map((x) => {
    while (next < curve.length && curve[next].x < x) next++;
    const [left, right] = [curve[next - 1], curve[next]];
    if (right?.x === x) return right.y;
    return left && right && left.y + ((right.y - left.y) * (x - left.x)) / (right.x - left.x);
  });
}

/** Only where all of them reach, since a mean would jump where one seed ends. */
function meanCurve(curves: readonly (readonly CurvePoint[])[]): CurvePoint[] {
  const places = [...new Set(curves.flat().map((point) => point.x))].sort((a, b) => a - b);
  const heights = curves.map((curve) => interpolate(curve, places));
  return places.flatMap((x, index) => {
    const values = heights.map((each) => each[index]).filter((value) => value !== undefined);
    if (values.length < curves.length) return [];
    return [{ x, y: mean(values), low: Math.min(...values), high: Math.max(...values) }];
  });
}

/** One run's values, with their intervals; or the mean and range of several seeds, and each alone beyond that. */
export function groupSeries({ runs }: Pick<RunGroup, 'runs'>, metric: Metric, axis: XAxis): Series[] {
  const curves = runs.map((run) => runCurve(run, metric, axis));
  if (curves.length === 1) return [{ points: curves[0] }];
  const shared = meanCurve(curves);
  const [first, last] = [shared[0]?.x ?? 0, shared.at(-1)?.x ?? 0];
  const rests = curves.flatMap((curve, index) =>
    [curve.filter(({ x }) => x < first), curve.filter(({ x }) => x > last)]
      .filter((points) => points.length > 0)
      .map((points) => ({ points, loneRun: runs[index].name })),
  );
  return [{ points: shared }, ...rests];
}

/** The ratings of a run's checkpoints, with their intervals. */
export function ratingCurve({ rows, ratings }: ReportedRun, axis: XAxis): CurvePoint[] {
  return rows.flatMap((row) =>
    ratings
      .filter(({ iteration }) => iteration === row.iteration)
      .map(({ elo, low, high }) => ({ x: row[axis], y: elo, low, high })),
  );
}
