import { counted, type TextTable } from '../../base/format.ts';
import { sum } from '../../eval/statistics.ts';
import type { Metric, MetricsRow, RunLog } from '../../store/run-log.ts';
import { startRows } from '../../store/start-rows.ts';
import { type ReportedRun, settingsOf } from '../data.ts';

const ABSENT = '–';
const POLICY = ['policy_early', 'policy_middle', 'policy_late'] as const;
const TIMES = ['self_play_seconds', 'learning_seconds', 'evaluation_seconds'] as const;

function formatTime(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(0)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function total(rows: readonly MetricsRow[], metrics: readonly Metric[]): number {
  return sum(rows.flatMap((row) => metrics.map((metric) => row[metric] ?? 0)));
}

/** The last iteration at which `net:0` made fewer mistakes than ever before; 0 is the start. */
function lastImprovement(run: RunLog): MetricsRow | undefined {
  const judged = [...startRows(run.start), ...run.rows].filter((row) =>
    POLICY.every((metric) => row[metric] !== undefined),
  );
  // Sums of rounded percentages that differ only in their last bits are a tie.
  return judged.reduce((best, row) => (total([row], POLICY) < total([best], POLICY) - 1e-9 ? row : best), judged[0]);
}

function describeArena(run: RunLog, row: MetricsRow): string {
  const { arena_score: score, arena_low: low, arena_high: high } = row;
  if (score === undefined) return ABSENT;
  const interval = low === undefined || high === undefined ? '' : ` (${low.toFixed(2)} to ${high.toFixed(2)})`;
  return `${score.toFixed(2)}${interval} against ${run.arenaSettings[row.iteration].baseline ?? 'the baseline'}`;
}

const SUMMARY: Readonly<Record<string, (run: RunLog, last: MetricsRow) => string>> = {
  Trained: (_, last) =>
    `${counted(last.iteration, 'iteration')}, ${last.games.toLocaleString('en')} games, ${formatTime(last.seconds)}`,
  'Last arena score': describeArena,
  'Fewest net:0 mistakes, % early / middle / late': (run) => {
    const best = lastImprovement(run);
    return best ? POLICY.map((metric) => best[metric]?.toFixed(1)).join(' / ') : ABSENT;
  },
  'Fewest first reached': (run, last) => {
    const best = lastImprovement(run);
    if (!best) return ABSENT;
    if (best.iteration === 0) return 'before training';
    const since = best === last ? 'the latest' : `${formatTime(last.seconds - best.seconds)} before the latest`;
    return `iteration ${best.iteration}, at ${formatTime(best.seconds)} (${since})`;
  },
  'Best checkpoint': (_, last) => String(last.best_iteration ?? ABSENT),
  'Time, % self-play / learning / evaluation': ({ rows }) => {
    const whole = total(rows, TIMES);
    return whole > 0 ? TIMES.map((part) => ((100 * total(rows, [part])) / whole).toFixed(0)).join(' / ') : ABSENT;
  },
};

export function runSummaries(runs: readonly RunLog[]): TextTable {
  const rows = runs.map((run) => {
    const last = run.rows.at(-1);
    return [run.name, ...Object.values(SUMMARY).map((describe) => (last ? describe(run, last) : ABSENT))];
  });
  return [['Run', ...Object.keys(SUMMARY)], ...rows];
}

/** Every key, or only those on which the runs differ. Defaults that follow from their methods count as one difference. */
export function configTable(runs: readonly (RunLog & Partial<ReportedRun>)[], which: 'all' | 'differences'): TextTable {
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
