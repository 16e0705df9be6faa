// Whether a run has learned, in words. It goes by the mistakes of `net:0`, the least noisy measure in the log.
import { valueAt } from '../config/schema.ts';
import { percentInterval, percentMargin } from '../eval/statistics.ts';
import { percentMistakes } from '../store/mistakes.ts';
import type { MetricsRow, RunLog } from '../store/run-log.ts';
import { startRows } from '../store/start-rows.ts';
import { arenaSettingsAt, positionsAt, type Verdict } from './data.ts';

/** A run has levelled off once the second half of it is known to have gained fewer points than this. */
const SMALL_GAIN = 1.5;
/** That is asked after every iteration, so its bound is 3 standard errors, or this many 95% margins. */
const BOUND_IN_MARGINS = 1.5;

/** A run is not said to have learned nothing while its sample leaves a gain of this many points possible. */
const PLAIN_GAIN = 5;

/** A percentage of mistakes. */
interface Rate {
  readonly percent: number;
  /** Left out for chance, which is computed and has no noise. */
  readonly positions?: number;
}

type Measured = Rate & { readonly row: MetricsRow };
type Comparison = 'better' | 'level' | 'worse';

const AGAINST: Readonly<Record<Comparison, string>> = {
  better: 'better than',
  level: 'within noise of',
  worse: 'worse than',
};

function noiseOf({ percent, positions }: Rate): number {
  const [low, high] = positions ? percentInterval(percent, positions) : [0, 0];
  return (high - low) / 2;
}

function comparisonOf(gain: number, margin: number): Comparison {
  if (Math.abs(gain) <= margin) return 'level';
  return gain > 0 ? 'better' : 'worse';
}

function compare(rate: Rate, reference: Rate): Comparison {
  return comparisonOf(reference.percent - rate.percent, Math.hypot(noiseOf(rate), noiseOf(reference)));
}

/** The log has the gain since the start position by position, unless the run began before 0.4.0. */
function compareWithStart(last: Measured, first: Measured): Comparison {
  const { total_gain: gain, total_gain_margin: margin = 0 } = last.row;
  return gain === undefined ? compare(last, first) : comparisonOf(gain, margin);
}

function format({ percent, positions }: Rate): string {
  return `${percent.toFixed(1)}%${positions ? ` ±${percentMargin(percent, positions).toFixed(1)}` : ''}`;
}

function measured(run: RunLog, rows: readonly MetricsRow[], player: 'policy' | 'search'): Measured[] {
  return [...startRows(run.start), ...rows]
    .map((row) => ({ row, percent: percentMistakes(row, player), positions: positionsAt(run, row.iteration, player) }))
    .filter(({ percent }) => !Number.isNaN(percent));
}

/** The run's last search beside the same search at its start, if both had as many simulations. */
function searchesOf(run: RunLog): Measured[] {
  const searches = measured(run, run.rows.slice(-1), 'search');
  const [before, now] = searches.map(({ row }) => arenaSettingsAt(run, row.iteration));
  return now && before.simulations === now.simulations ? searches : [];
}

function headlineOf(run: RunLog, first: Measured, last: Measured, chance: Rate, searches: readonly Rate[]): string {
  const [byStart, byChance] = [compareWithStart(last, first), compare(last, chance)];
  if (byStart === 'worse') return 'Has got worse';
  if (byChance === 'worse') return 'Has not learned, and is worse than chance';
  if (byStart === 'level') {
    const { total_gain: gain = 0, total_gain_margin: margin = 0 } = last.row;
    if (run.rows.length === 1 || gain + margin > PLAIN_GAIN) return 'Too early to tell';
    const wasUntrained = !run.from && first.row.iteration === 0;
    return wasUntrained || byChance === 'level' ? 'Has not learned' : 'Has learned nothing new';
  }
  if (byChance === 'level') return 'Has improved only as far as chance';
  const [before, now] = searches;
  return now && compare(now, before) === 'worse' ? 'Learned, but its search has got worse' : 'Learned';
}

function describePolicy(first: Measured, last: Measured, chance: Rate): string {
  const when = first.row.iteration === 0 ? 'before training' : `at iteration ${first.row.iteration}`;
  const { total_gain: gain, total_gain_margin: margin = 0 } = last.row;
  const paired = gain === undefined ? '' : ` (a gain of ${gain.toFixed(1)} ±${margin.toFixed(1)} points)`;
  const start = `${AGAINST[compareWithStart(last, first)]} its ${format(first)} ${when}${paired} and `;
  const byChance = `${AGAINST[compare(last, chance)]} chance (${format(chance)})`;
  return `the network alone errs in ${format(last)} of positions, ${last === first ? '' : start}${byChance}`;
}

function describeSearch({ from, arenaSettings }: RunLog, [before, now]: readonly Measured[]): string {
  if (!now) return 'its search was not measured alike before and after training';
  const control = from ? 'the same search at its start' : 'the control, the same search untrained';
  const against = `${AGAINST[compare(now, before)]} ${control} (${format(before)})`;
  return `with ${arenaSettings[now.row.iteration].simulations} simulations it errs in ${format(now)}, ${against}`;
}

/** How little the run is known to have gained, if its gain is small and cannot be told from none. */
export function levelledOff(row: MetricsRow, config: object): string | undefined {
  const { iteration, learning_rate: rate = 0, recent_gain: gain, recent_gain_margin: margin = 0 } = row;
  if (gain === undefined || Math.abs(gain) > margin) return undefined;
  // A run that is level at a high learning rate still gains when the rate falls. The log rounds the rate.
  if (rate > 1.001 * Number(valueAt(config, 'training.finalLearningRate'))) return undefined;
  const bound = Math.ceil(10 * (gain + BOUND_IN_MARGINS * margin)) / 10;
  // A run that may be decaying is not level either.
  if (bound > SMALL_GAIN || gain - margin < -SMALL_GAIN) return undefined;
  return `under ${bound.toFixed(1)} points gained since iteration ${Math.floor(iteration / 2)}`;
}

/** It says nothing of a trend that the data does not show. */
function describeTrend({ config }: RunLog, policy: readonly Measured[], last: Measured): string {
  const { iteration, best_iteration, recent_gain: gain = 0, recent_gain_margin: margin = 0 } = last.row;
  const best = policy.find(({ row }) => row.iteration === best_iteration);
  if (best && compare(last, best) === 'worse')
    return ` It has fallen back from ${format(best)} at iteration ${best_iteration}, its best checkpoint.`;
  const level = levelledOff(last.row, config);
  if (level) return ` It has levelled off, with ${level}.`;
  if (Math.abs(gain) <= margin) return '';
  const change = `${gain > 0 ? 'fallen' : 'risen'} by ${Math.abs(gain).toFixed(1)} ±${margin.toFixed(1)} points`;
  return ` Its mistakes have ${change} since iteration ${Math.floor(iteration / 2)}.`;
}

/** `chanceOn` gives the percent of mistakes to expect from `safe` in the first so many positions of the suite. */
export function verdictOf(run: RunLog, chanceOn: (positions: number) => number): Verdict {
  const policy = measured(run, run.rows, 'policy');
  const [first, last] = [policy[0], policy.at(-1)];
  if (!last || last.row.iteration === 0) {
    const grounds = run.rows.length === 0 ? 'no iteration has finished.' : 'the log holds no rates of mistakes.';
    return { headline: 'No verdict yet', grounds };
  }
  const searches = searchesOf(run);
  const chance = { percent: chanceOn(positionsAt(run, last.row.iteration, 'policy')) };
  return {
    headline: headlineOf(run, first, last, chance, searches),
    grounds: `${describePolicy(first, last, chance)}; ${describeSearch(run, searches)}.${describeTrend(run, policy, last)}`,
  };
}

export function formatVerdict({ headline, grounds }: Verdict): string {
  return `${headline}: ${grounds}`;
}
