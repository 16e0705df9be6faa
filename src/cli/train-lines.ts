// What `train` says after each iteration and at the end of a run.

import { counted, formatDuration } from '../base/format.ts';
import type { Config } from '../config/schema.ts';
import { PHASES } from '../env/suite.ts';
import { marginOf, percentMargin } from '../eval/statistics.ts';
import { describeMatch } from '../report/data.ts';
import { levelledOff } from '../report/verdict.ts';
import type { ClosingMatch } from '../store/closing-match.ts';
import type { Metrics } from '../store/run-log.ts';

const RECENT_ITERATIONS = 5;
/** A first iteration that is shorter than this takes up to twice as long as the others, since the code is compiled in it. */
const WARM_UP_SECONDS = 30;

/** The arena's score and the mistakes, with their margins. That of the mistakes is their widest. */
export function formatJudgement(row: Partial<Metrics>, { arena }: Config): string {
  const { arena_score: score = 0, arena_low: low = 0, arena_high: high = 1 } = row;
  const percents = PHASES.map((phase) => row[`policy_${phase}`] ?? 0);
  const margin = Math.max(...percents.map((percent) => percentMargin(percent, arena.policyPositions / PHASES.length)));
  const mistakes = `${percents.map((percent) => percent.toFixed(0)).join('/')}% ±${margin.toFixed(0)}`;
  return `arena ${score.toFixed(2)} ±${marginOf(score, [low, high]).toFixed(2)} | net:0 mistakes ${mistakes}`;
}

function formatLosses({ policy_loss: policy, value_loss: value }: Metrics): string {
  if (policy === undefined || value === undefined) return 'no samples, so nothing was learned';
  return `loss: policy ${policy.toFixed(3)}, value ${value.toFixed(3)}`;
}

function formatGate({ gate_score: score, gate_margin: margin = 0, promoted }: Metrics): string | undefined {
  if (score === undefined) return undefined;
  return `gate ${score.toFixed(2)} ±${margin.toFixed(2)}, ${promoted ? 'promoted' : 'not promoted'}`;
}

/** From the median time of the newest iterations, once there is one to go by. `done` is the next one's share that is done. */
export function secondsLeft(
  history: readonly Metrics[],
  { iterations, minutes }: Config,
  done = 0,
): number | undefined {
  const ends = [0, ...history.map(({ seconds }) => seconds)];
  const recent = ends.slice(ends[1] < WARM_UP_SECONDS ? 1 : 0).slice(-1 - RECENT_ITERATIONS);
  const times = recent.slice(1).map((end, index) => end - recent[index]);
  const each = times.sort((a, b) => a - b).at((times.length - 1) / 2);
  const byClock = minutes > 0 ? 60 * minutes - ends[history.length] : Number.POSITIVE_INFINITY;
  if (each === undefined) return undefined;
  return Math.max(0, Math.min((iterations - history.length) * each, byClock) - done * each);
}

export function iterationLine(history: readonly Metrics[], config: Config): string {
  const [row, left] = [history[history.length - 1], secondsLeft(history, config)];
  const level = levelledOff(row, config);
  const parts = [
    `iteration ${row.iteration}`,
    `${row.games_per_second.toFixed(row.games_per_second < 10 ? 1 : 0)} games/s`,
    formatLosses(row),
    formatJudgement(row, config),
    formatGate(row),
    level && `levelled off: ${level}`,
    left !== undefined && `${formatDuration(left)} left`,
  ];
  return parts.filter(Boolean).join(' | ');
}

/** `busy` is the share of their time that the workers have worked. */
export function timeLines(history: readonly Metrics[], busy: number | undefined): string[] {
  const total = (column: keyof Metrics): number => history.reduce((sum, row) => sum + (row[column] ?? 0), 0);
  const seconds = history.at(-1)?.seconds ?? 0;
  const share = (column: keyof Metrics): string => `${Math.round((100 * total(column)) / seconds)}%`;
  return [
    `${formatDuration(seconds)} in all: self-play ${share('self_play_seconds')}, learning ${share('learning_seconds')}, ` +
      `evaluation ${share('evaluation_seconds')}`,
    ...(busy === undefined ? [] : [`The workers were busy for ${Math.round(100 * busy)}% of the time`]),
  ];
}

/** A path as one word of a shell's command, and never as an option. */
function shellWord(path: string): string {
  const word = path.replace(/^-/, './-');
  if (process.platform === 'win32') return /^[\w./\\:-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** How the run's best checkpoint did, and what to do with it. */
export function closingLine(checkpoints: string, match: ClosingMatch | undefined): string {
  const path = shellWord(checkpoints);
  const commands = `Play it with \`npx quarto-zero play ${path}\`, or export it with \`npx quarto-zero export ${path} --out model\`.`;
  if (!match) return commands;
  return `With ${counted(match.simulations, 'simulation')} a move, iteration ${match.iteration} had ${describeMatch(match)}. ${commands}`;
}
