import { rmSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { InputError, messageOf } from '../env/errors.ts';
import type { MetricsRow } from '../eval/run-log.ts';
import { writeAtomically } from '../node/files.ts';
import { type Plan, planSweep, type Trial } from '../sweep/plan.ts';
import { measuresOf, type Outcomes, rank, type Standing, type Summary } from '../sweep/ranking.ts';
import { formatTrialsCsv, formatVariantsCsv, formatWinner } from '../sweep/results.ts';
import { finalRow, logsOf, runTrial, shareDone } from '../sweep/trial.ts';
import { lockFolder } from '../train/lock.ts';
import { writeReport } from '../web/report/write-report.ts';
import { formatTable, print, requireWritable, withProgress } from './judging-output.ts';
import { formatDuration, type Progress } from './progress.ts';

interface SweepFlags {
  readonly file: string;
  readonly out?: string;
  readonly workers?: number;
}

const FILES = {
  ranking: 'ranking.txt',
  variants: 'results.csv',
  trials: 'trials.csv',
  report: 'report.html',
  winner: 'winner.yaml',
} as const;

function formatSummary(summary: Summary | undefined, digits: number): string {
  if (!summary) return '-';
  return summary.mean.toFixed(digits) + (summary.spread === undefined ? '' : ` ± ${summary.spread.toFixed(digits)}`);
}

function formatRanking(standings: readonly Standing[]): string {
  const rows = standings.map(({ variant, finished, planned, summaries: of }, index) => [
    `${of ? `${index + 1}.` : '- '} ${variant.name}`,
    `${finished}/${planned}`,
    formatSummary(of?.mistakes, 1),
    ...[of?.mistakes_early, of?.mistakes_middle, of?.mistakes_late].map((phase) => phase?.mean.toFixed(1) ?? '-'),
    formatSummary(of?.arena_score, 2),
    of?.games.mean.toFixed(0) ?? '-',
    of ? formatDuration(of.seconds.mean) : '-',
  ]);
  return formatTable([
    ['variant', 'seeds', 'net:0 mistakes %', 'early', 'middle', 'late', 'arena', 'games', 'time'],
    ...rows,
  ]);
}

function writeResults(out: string, plan: Plan, outcomes: Outcomes): Standing[] {
  const standings = rank(plan, outcomes);
  writeAtomically(join(out, FILES.ranking), `${formatRanking(standings)}\n`);
  writeAtomically(join(out, FILES.variants), formatVariantsCsv(plan, standings));
  writeAtomically(join(out, FILES.trials), formatTrialsCsv(plan, outcomes));
  const logs = plan.trials.filter((trial) => outcomes.get(trial)?.row).map((trial) => logsOf(out, trial));
  if (logs.length > 0) {
    writeAtomically(join(out, FILES.winner), formatWinner(plan, standings[0].variant));
    writeReport(logs, join(out, FILES.report));
  } else for (const stale of [FILES.winner, FILES.report]) rmSync(join(out, stale), { force: true });
  return standings;
}

async function runTrials(plan: Plan, out: string, workers: number | undefined, progress: Progress): Promise<Outcomes> {
  const { trials } = plan;
  const outcomes = new Map<Trial, { row?: MetricsRow; failure?: string }>(
    trials.map((trial) => [trial, { row: finalRow(out, trial) }]),
  );
  const waiting = trials.filter((trial) => !outcomes.get(trial)?.row);
  const before = trials.length - waiting.length;
  progress.log(`Sweep in ${out}: ${waiting.length} to train, ${before} finished before`);
  for (const [index, trial] of waiting.entries()) {
    const { run: name, config } = trial;
    const title = `trial ${before + index + 1} of ${trials.length}, ${name}`;
    try {
      await runTrial({ name, config, out, workers }, (event) => {
        if (event.type === 'warning') progress.log(`warning: ${name}: ${event.message}`);
        if (event.type !== 'iteration') return;
        const done = before + index + Math.min(1, shareDone(config, event.metrics));
        progress.update(done / trials.length, `${title}: iteration ${event.metrics.iteration}`);
      });
      const row = finalRow(out, trial);
      if (!row) throw new Error('its log ends before the stopping point');
      outcomes.set(trial, { row });
      progress.log(`${title}: ${measuresOf(row).mistakes.toFixed(1)}% mistakes in ${formatDuration(row.seconds)}`);
    } catch (error) {
      outcomes.set(trial, { failure: messageOf(error) });
      progress.log(`${title} failed: ${messageOf(error)}`);
    }
    try {
      writeResults(out, plan, outcomes);
    } catch (error) {
      progress.log(`warning: the results are out of date: ${messageOf(error)}`);
    }
  }
  return outcomes;
}

export async function runSweep({ file, workers, ...flags }: SweepFlags): Promise<void> {
  const plan = planSweep(file);
  const out = flags.out ?? join('sweeps', basename(file, extname(file)));
  for (const name of Object.values(FILES)) requireWritable(join(out, name));
  const unlock = await lockFolder(out || '.').catch((error) => {
    throw error instanceof InputError ? new InputError(`another sweep is already running in ${out}`) : error;
  });
  const outcomes = await withProgress((progress) => {
    process.once('SIGINT', () => {
      progress.log('Interrupted. The same command resumes.');
      process.exit(130);
    });
    return runTrials(plan, out, workers, progress);
  });
  const standings = writeResults(out, plan, outcomes);
  unlock();
  const failed = [...outcomes.values()].filter(({ row }) => !row).length;
  if (failed === outcomes.size) throw new Error(`every trial failed; the reasons are in ${join(out, FILES.trials)}`);
  print(formatRanking(standings), '');
  if (failed > 0) print(`${failed} of ${outcomes.size} trials failed; the same command tries them again.`);
  print(
    `Results: ${join(out, FILES.variants)}, ${join(out, FILES.trials)}`,
    `Report:  ${join(out, FILES.report)}`,
    `Winner:  ${join(out, FILES.winner)}`,
  );
}
