// A sweep trains variants of a config, each with several seeds, and ranks them. `plan.ts` expands the sweep file into
// trials, each an ordinary run. The loop here trains those that are not finished, and keeps the results current.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { formatDuration } from '../base/format.ts';
import { writeAtomically } from '../node/files.ts';
import { writeReport } from '../report/write-report.ts';
import type { MetricsRow } from '../store/run-log.ts';
import type { Plan, Trial } from './plan.ts';
import { measuresOf, type Outcomes, rank, type Standing } from './ranking.ts';
import { formatRanking, formatTrialsCsv, formatVariantsCsv, formatWinner } from './results.ts';
import { finalRow, logsOf, requireSameStart, runTrial, shareDone } from './trial.ts';

export const SWEEP_FILES = {
  ranking: 'ranking.txt',
  variants: 'results.csv',
  trials: 'trials.csv',
  report: 'report.html',
  winner: 'winner.yaml',
} as const;

export interface SweepListener {
  /** `fraction` of the sweep is done. */
  update(fraction: number, status: string): void;
  log(line: string): void;
}

export function writeResults(out: string, plan: Plan, outcomes: Outcomes): Standing[] {
  const standings = rank(plan, outcomes);
  writeAtomically(join(out, SWEEP_FILES.ranking), `${formatRanking(standings)}\n`);
  writeAtomically(join(out, SWEEP_FILES.variants), formatVariantsCsv(plan, standings, out));
  writeAtomically(join(out, SWEEP_FILES.trials), formatTrialsCsv(plan, outcomes, out));
  const finished = plan.trials.filter((trial) => outcomes.get(trial)?.row);
  const winner = finished.find(({ variant }) => variant === standings[0].variant);
  if (winner) {
    writeAtomically(join(out, SWEEP_FILES.winner), formatWinner(winner, out));
    writeReport(
      finished.map((trial) => logsOf(out, trial)),
      join(out, SWEEP_FILES.report),
    );
  } else for (const stale of [SWEEP_FILES.winner, SWEEP_FILES.report]) rmSync(join(out, stale), { force: true });
  return standings;
}

export async function trainTrials(
  plan: Plan,
  out: string,
  workers: number | undefined,
  listener: SweepListener,
): Promise<Outcomes> {
  const { trials } = plan;
  const outcomes = new Map<Trial, { row?: MetricsRow; failure?: string }>(
    trials.map((trial) => [trial, { row: finalRow(out, trial) }]),
  );
  const waiting = trials.filter((trial) => !outcomes.get(trial)?.row);
  const before = trials.length - waiting.length;
  listener.log(`Sweep in ${out}: ${waiting.length} to train, ${before} finished before`);
  for (const { name, warning } of plan.variants) if (warning) listener.log(`warning: ${name}: ${warning}`);
  for (const [index, trial] of waiting.entries()) {
    const { run: name, config } = trial;
    const title = `trial ${before + index + 1} of ${trials.length}, ${name}`;
    try {
      requireSameStart(out, trial, trials);
      await runTrial({ name, config, out, workers }, (event) => {
        if (event.type === 'warning') listener.log(`warning: ${name}: ${event.message}`);
        if (event.type !== 'iteration') return;
        const done = before + index + Math.min(1, shareDone(config, event.metrics));
        listener.update(done / trials.length, `${title}: iteration ${event.metrics.iteration}`);
      });
      const row = finalRow(out, trial);
      if (!row) throw new Error('its log ends before the stopping point');
      outcomes.set(trial, { row });
      listener.log(`${title}: ${measuresOf(row).mistakes.toFixed(1)}% mistakes in ${formatDuration(row.seconds)}`);
    } catch (error) {
      outcomes.set(trial, { failure: messageOf(error) });
      listener.log(`${title} failed: ${messageOf(error)}`);
    }
    try {
      writeResults(out, plan, outcomes);
    } catch (error) {
      listener.log(`warning: the results are out of date: ${messageOf(error)}`);
    }
  }
  return outcomes;
}
