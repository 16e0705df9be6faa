// Whether a run has learned, in words. It goes by the mistakes of `net:0`, the least noisy measure in the log.
import { formatDuration } from '../base/format.ts';
import { PHASES } from '../env/suite.ts';
import { mean, Z } from '../eval/statistics.ts';
import type { MetricsRow, RunLog } from '../store/run-log.ts';
import { startRows } from '../store/start-rows.ts';
import { settingsOf, type Verdict } from './data.ts';

/** A percentage of mistakes. */
export interface Rate {
  readonly percent: number;
  readonly positions: number;
}

type Measured = Rate & { readonly row: MetricsRow };
type Comparison = 'better' | 'level' | 'worse';

const AGAINST: Readonly<Record<Comparison, string>> = {
  better: 'better than',
  level: 'within noise of',
  worse: 'worse than',
};

function noiseOf({ percent, positions }: Rate): number {
  return Z * Math.sqrt((percent * (100 - percent)) / positions);
}

function compareWithin(noise: number, rate: Rate, reference: Rate): Comparison {
  if (Math.abs(rate.percent - reference.percent) <= noise) return 'level';
  return rate.percent < reference.percent ? 'better' : 'worse';
}

function compare(rate: Rate, reference: Rate): Comparison {
  return compareWithin(Math.hypot(noiseOf(rate), noiseOf(reference)), rate, reference);
}

/** Checkpoints of one run err in many of the same positions, so their difference is less noisy than that of strangers. */
function compareInRun(rate: Rate, earlier: Rate): Comparison {
  return compareWithin(noiseOf(earlier), rate, earlier);
}

function format({ percent }: Rate): string {
  return `${percent.toFixed(1)}%`;
}

function measured(rows: readonly MetricsRow[], player: 'policy' | 'search', positions: number): Measured[] {
  return rows.flatMap((row) => {
    const phases = PHASES.flatMap((phase) => row[`${player}_${phase}`] ?? []);
    return phases.length === PHASES.length ? [{ row, percent: mean(phases), positions }] : [];
  });
}

/** The run's last search beside the same search at its start, if both were measured alike. */
function searchesOf(run: RunLog, suitePositions: number): Measured[] {
  const sample = Math.min(Number(settingsOf(run).get('arena.searchPositions')) || suitePositions, suitePositions);
  const [first, last] = [run.rows[0], run.rows[run.rows.length - 1]];
  const isAlike = run.arenaSettings[first.iteration].simulations === run.arenaSettings[last.iteration].simulations;
  const searches = measured([...startRows(run.start), last], 'search', sample);
  return isAlike && searches.length === 2 ? searches : [];
}

function headlineOf(run: RunLog, first: Measured, last: Measured, chance: Rate, searches: readonly Rate[]): string {
  const [byStart, byChance] = [compareInRun(last, first), compare(last, chance)];
  if (byStart === 'worse') return 'Has got worse';
  if (byChance === 'worse') return 'Has not learned, and is worse than chance';
  if (byStart === 'level') {
    if (run.rows.length === 1) return 'Too early to tell';
    const wasUntrained = !run.from && first.row.iteration === 0;
    return wasUntrained || byChance === 'level' ? 'Has not learned' : 'Has learned nothing new';
  }
  if (byChance === 'level') return 'Has improved only as far as chance';
  const [before, now] = searches;
  return now && compare(now, before) === 'worse' ? 'Learned, but its search has got worse' : 'Learned';
}

function describePolicy(first: Measured, last: Measured, chance: Rate): string {
  const when = first.row.iteration === 0 ? 'before training' : `at iteration ${first.row.iteration}`;
  const start = `${AGAINST[compareInRun(last, first)]} its ${format(first)} ${when} and `;
  const byChance = `${AGAINST[compare(last, chance)]} chance (${format(chance)})`;
  return `the network alone errs in ${format(last)} of positions, ${last === first ? '' : start}${byChance}`;
}

function describeSearch({ from, arenaSettings }: RunLog, [before, now]: readonly Measured[]): string {
  if (!now) return 'its search was not measured alike before and after training';
  const control = from ? 'the same search at its start' : 'the control, the same search untrained';
  const against = `${AGAINST[compare(now, before)]} ${control} (${format(before)})`;
  return `with ${arenaSettings[now.row.iteration].simulations} simulations it errs in ${format(now)}, ${against}`;
}

function describeTrend(policy: readonly Measured[], plateau: Measured, best: Measured): string {
  const last = policy[policy.length - 1];
  if (policy.length === 1) return '';
  if (plateau.row.iteration === 0) return ' No iteration has bettered its start by more than noise.';
  if (plateau === last) return ' It was still improving at its last iteration.';
  const when = `${formatDuration(plateau.row.seconds)} of ${formatDuration(last.row.seconds)}`;
  const decay = `, and has fallen back from ${format(best)} at iteration ${best.row.iteration}`;
  const fallen = compareInRun(last, best) === 'worse' ? decay : '';
  return ` It has not improved by more than noise since iteration ${plateau.row.iteration} (${when})${fallen}.`;
}

/** `chance` is what `safe` does on the suite that the run was measured on. */
export function verdictOf(run: RunLog, chance: Rate): Verdict {
  const policy = measured([...startRows(run.start), ...run.rows], 'policy', chance.positions);
  const [first, last] = [policy[0], policy.at(-1)];
  if (!last || last.row.iteration === 0) {
    const grounds = run.rows.length === 0 ? 'no iteration has finished.' : 'the log holds no rates of mistakes.';
    return { headline: 'No verdict yet', grounds };
  }
  const searches = searchesOf(run, chance.positions);
  const best = policy.reduce((least, each) => (each.percent < least.percent ? each : least));
  const plateau = policy.find((each) => compareInRun(best, each) === 'level') ?? best;
  return {
    headline: headlineOf(run, first, last, chance, searches),
    grounds: `${describePolicy(first, last, chance)}; ${describeSearch(run, searches)}.${describeTrend(policy, plateau, best)}`,
    since: plateau.row.iteration,
  };
}

export function formatVerdict({ headline, grounds }: Verdict): string {
  return `${headline}: ${grounds}`;
}
