// A trial is an ordinary run. Its folders are the sweep's only state, so a resume is as safe as a run's.

import { fork } from 'node:child_process';
import { extname } from 'node:path';
import { InputError, unlessRefused } from '../base/errors.ts';
import { learningDifferences } from '../config/differences.ts';
import type { Config } from '../config/schema.ts';
import { type MetricsRow, type RunLog, readRunLog } from '../store/run-log.ts';
import type { Emit, TrainEvent } from '../train/events.ts';
import { latestModel, runFolders } from '../train/run.ts';
import { identityOf, startDifferences, startingModel } from '../train/start.ts';
import type { Trial } from './plan.ts';

export interface TrialRequest {
  readonly name: string;
  readonly config: Config;
  readonly out: string;
  readonly workers?: number;
}

export type TrialMessage = TrainEvent | { readonly type: 'failure'; readonly message: string };

export function logsOf(out: string, { run }: Trial): string {
  return runFolders(out, run).logs;
}

/** A log that cannot be read counts as unfinished: its run then resumes, and writes it again from its checkpoint. */
function loggedRun(logs: string): RunLog | undefined {
  const log = unlessRefused(() => readRunLog(logs));
  // A trial that failed in its first iteration has trained nothing, whatever its settings were.
  return log?.rows.length ? log : undefined;
}

/** How much of its run lies behind this row; 1 or more at the stopping point. */
export function shareDone({ iterations, minutes }: Config, row: Pick<MetricsRow, 'iteration' | 'seconds'>): number {
  return Math.max(row.iteration / iterations, minutes > 0 ? row.seconds / (60 * minutes) : 0);
}

/** The trial's row at its stopping point, if it got there. Refuses a run that was made with other settings. */
export function finalRow(out: string, trial: Trial): MetricsRow | undefined {
  const folders = runFolders(out, trial.run);
  const [logged, kept] = [loggedRun(folders.logs), latestModel(folders)?.info.run.iteration];
  if (!logged || !kept) return undefined;
  const { config, rows } = logged;
  const [changed] = [
    ...learningDifferences(config, trial.config),
    ...startDifferences(logged, folders.logs, trial.config),
  ];
  if (changed) {
    throw new InputError(
      `${folders.logs} was trained with ${changed.path}=${changed.was}, which is now ${changed.now}; ` +
        'use another --out, or give the changed variant a new name',
    );
  }
  const final = rows.find((row) => row.iteration <= kept && shareDone(trial.config, row) >= 1);
  // A row in the middle of a longer schedule has a higher learning rate than the last row of a shorter one.
  const isCutShort = final && shareDone(config as Config, final) < 1;
  if (isCutShort && trial.config.training.scheduleIterations === 0)
    throw new InputError(`${folders.logs} was trained on the schedule of a later stopping point; use another --out`);
  return final;
}

/** Trials from one path are averaged and compared, and the path may hold other weights by now. */
export function requireSameStart(out: string, trial: Trial, trials: readonly Trial[]): void {
  const { from, rules } = trial.config;
  if (from === '' || latestModel(runFolders(out, trial.run))) return;
  const { weightsChecksum } = identityOf(startingModel(trial.config));
  for (const other of trials.filter(({ config }) => config.from === from && config.rules === rules)) {
    const folders = runFolders(out, other.run);
    const began = latestModel(folders) && loggedRun(folders.logs)?.start?.model;
    if (!began || began.weightsChecksum === weightsChecksum) continue;
    throw new InputError(
      `${from} no longer holds the weights that ${other.run} began with (${began.name}, iteration ${began.iteration}); ` +
        'give those as "from", or use another --out',
    );
  }
}

/** Trains in a process of its own, so that no crash can end the sweep, and no trial inherits warm code or a back end. */
export function runTrial(request: TrialRequest, emit: Emit): Promise<void> {
  const script = new URL(`./trial-process${extname(import.meta.url)}`, import.meta.url);
  return new Promise((resolve, reject) => {
    const child = fork(script, [JSON.stringify(request)], { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    let failure: string | undefined;
    child.on('message', (message: TrialMessage) => {
      if (message.type === 'failure') failure = message.message;
      else emit(message);
    });
    child.on('error', reject);
    child.on('close', (code, signal) => {
      if (code === 0) resolve();
      else reject(new Error(failure ?? `its process ended with ${signal ?? `exit code ${code}`}`));
    });
  });
}
