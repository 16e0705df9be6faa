import { counted, type TextTable } from '../../base/format.ts';
import { PHASES } from '../../env/suite.ts';
import { percentMargin, sum } from '../../eval/statistics.ts';
import type { Metric, MetricsRow, RunLog } from '../../store/run-log.ts';
import { describeMatch, positionsAt, type ReportedRun, settingsOf } from '../data.ts';

const ABSENT = '–';
const TIMES = ['self_play_seconds', 'learning_seconds', 'evaluation_seconds'] as const;

function formatTime(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(0)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function total(rows: readonly MetricsRow[], metrics: readonly Metric[]): number {
  return sum(rows.flatMap((row) => metrics.map((metric) => row[metric] ?? 0)));
}

type SummarizedRun = RunLog & Partial<ReportedRun>;

/** The best checkpoint is always one of the run's own, even if its start was better. */
function describeBest(run: RunLog, last: MetricsRow): string {
  const best = run.rows.find(({ iteration }) => iteration === last.best_iteration);
  const percents = PHASES.flatMap((phase) => best?.[`policy_${phase}`] ?? []);
  if (!best || percents.length === 0) return ABSENT;
  const positions = positionsAt(run, best.iteration, 'policy') / PHASES.length;
  const margin = Math.max(...percents.map((percent) => percentMargin(percent, positions)));
  return `${percents.map((percent) => percent.toFixed(1)).join(' / ')} ±${margin.toFixed(1)}`;
}

function describeArena(run: RunLog, row: MetricsRow): string {
  const { arena_score: score, arena_low: low, arena_high: high } = row;
  if (score === undefined) return ABSENT;
  const interval = low === undefined || high === undefined ? '' : ` (${low.toFixed(2)} to ${high.toFixed(2)})`;
  const { simulations = 'N', baseline = 'the baseline' } = run.arenaSettings[row.iteration];
  return `${score.toFixed(2)}${interval} for net:${simulations} against ${baseline}`;
}

const SUMMARY: Readonly<Record<string, (run: SummarizedRun, last: MetricsRow) => string>> = {
  Trained: (_, last) =>
    `${counted(last.iteration, 'iteration')}, ${last.games.toLocaleString('en')} games, ${formatTime(last.seconds)}`,
  'Last arena score': describeArena,
  'Best checkpoint': (_, last) => String(last.best_iteration ?? ABSENT),
  'Its net:0 mistakes, % early / middle / late': describeBest,
  'Its closing match': ({ match }) => (match ? `net:${match.simulations} had ${describeMatch(match)}` : ABSENT),
  'Time, % self-play / learning / evaluation': ({ rows }) => {
    const whole = total(rows, TIMES);
    return whole > 0 ? TIMES.map((part) => ((100 * total(rows, [part])) / whole).toFixed(0)).join(' / ') : ABSENT;
  },
};

export function runSummaries(runs: readonly SummarizedRun[]): TextTable {
  const rows = runs.map((run) => {
    const last = run.rows.at(-1);
    return [run.name, ...Object.values(SUMMARY).map((describe) => (last ? describe(run, last) : ABSENT))];
  });
  return [['Run', ...Object.keys(SUMMARY)], ...rows];
}

/** Every key, or only those on which the runs differ. Defaults that follow from their methods count as one difference. */
export function configTable(runs: readonly SummarizedRun[], which: 'all' | 'differences'): TextTable {
  const configs = runs.map(
    (run) =>
      new Map([['(method)', run.method ?? ABSENT], ...settingsOf(run), ['(package version)', run.packageVersion]]),
  );
  const differs = ([key, ...values]: readonly string[]): boolean =>
    new Set(values).size > 1 && values.some((value, index) => value !== runs[index].defaults?.[key]);
  const rows = [...new Set(configs.flatMap((config) => [...config.keys()]))]
    .map((key) => [key, ...configs.map((config) => config.get(key) ?? ABSENT)])
    .filter((row) => which === 'all' || differs(row));
  return [['Key', ...runs.map((run) => run.name)], ...rows];
}
