// Checks all input, puts a run's parts together, and takes them apart again.

import { idleKeys } from '../config/idle-keys.ts';
import type { Override } from '../config/load.ts';
import type { ConfigInput } from '../config/schema.ts';
import { stopBackend } from '../device/backend.ts';
import { definitionOf } from '../model/network.ts';
import { freshState } from '../model/optimizer.ts';
import { Pool } from '../node/pool.ts';
import { runIterations } from '../store/checkpoint-files.ts';
import type { Metrics } from '../store/run-log.ts';
import { demonstrationsOf } from './demonstrations.ts';
import type { Emit } from './events.ts';
import { Judge } from './judge.ts';
import { Learner } from './learner.ts';
import { chooseNetwork } from './own/network.ts';
import { chooseDevice } from './placement.ts';
import { Replay } from './replay.ts';
import { Run, type RunFolders } from './run.ts';
import { loadRunConfig, type RunChoice } from './run-config.ts';
import { firstFullIteration } from './schedule.ts';
import { type Dispatcher, localDispatcher } from './self-play-jobs.ts';
import { type Inheritance, inherit, keptParts } from './start.ts';
import { Trainer } from './trainer.ts';

export interface TrainOptions extends RunChoice {
  readonly workers?: number;
  readonly onEvent?: Emit;
  /** Ends the run after the iteration in progress. */
  readonly signal?: AbortSignal;
}

export interface TrainResult extends RunFolders {
  /** A row for each iteration, as in metrics.csv. */
  readonly history: readonly Metrics[];
}

/** Trains until the config's stopping point. Called again with the same folders, it resumes. */
export function train(source?: string | ConfigInput, options: TrainOptions = {}): Promise<TrainResult> {
  return trainThrough(undefined, source, options);
}

/** With a `remote` dispatcher, which its caller closes, self-play leaves this machine's threads alone. */
export async function trainThrough(
  remote: Dispatcher | undefined,
  source: string | ConfigInput | undefined,
  options: TrainOptions,
  overrides: readonly Override[] = [],
): Promise<TrainResult> {
  const runConfig = loadRunConfig(source, overrides, options);
  const { folders, from, keep } = runConfig;
  const choice = { from, keep };
  const kept = keptParts(choice);
  const emit = options.onEvent ?? ((): void => {});
  const warn = (message: string): void => emit({ type: 'warning', message });
  const readStart = (): Inheritance | undefined =>
    from === undefined ? undefined : inherit(from, kept, runConfig.config, warn);
  // A new run is checked before it makes any folder; a resumed one no longer needs what it started from.
  const isNew = runIterations(folders.checkpoints).length === 0;
  const start = isNew ? readStart() : undefined;

  const cleanUps: (() => unknown)[] = [];
  try {
    const pool = new Pool(options.workers);
    cleanUps.push(() => pool.close());
    const chosen = await chooseNetwork(runConfig, start?.model, pool);
    const { network, firstWeights } = chosen;
    const { config, method } = runConfig.forMethod(definitionOf(network).method);
    const judge = new Judge(config);
    const readExamples = (): Promise<Int32Array | undefined> => demonstrationsOf({ ...config, network }, warn);
    const examples = isNew ? await readExamples() : undefined;
    const device = await chooseDevice(config, network, pool);
    cleanUps.push(() => stopBackend(device.backend));
    const { run, saved } = await Run.open(folders, { config, method }, choice, warn);
    cleanUps.push(run.close);
    const inherited = saved ? undefined : (start ?? readStart());
    const needsExamples = run.history.length < firstFullIteration(config);
    const demonstrations = needsExamples ? (examples ?? (await readExamples())) : undefined;
    if (inherited) run.recordStart(inherited.record);
    const dispatcher = remote ?? localDispatcher(device, pool.workers);
    const state = saved?.optimizer ?? inherited?.state ?? freshState(firstWeights());
    const learner = new Learner({ ...config, network }, state, device);
    cleanUps.push(() => learner.dispose());
    const replay = new Replay(config.replay.capacity);
    replay.add((saved ?? inherited)?.replay ?? new Int32Array());
    const selfPlayOnly = !demonstrations && ((saved ?? inherited)?.model.info.selfPlayOnly ?? true);

    const summary = `learns from ${definitionOf(network).reads}, computed by ${device.describe({ ...config, network })}`;
    emit({
      type: 'start',
      folders,
      config,
      summary,
      method,
      backend: device.backend,
      workers: pool.workers,
      history: run.history,
    });
    for (const key of idleKeys(config, chosen)) warn(`${key} has no effect on the ${network.type} network`);
    await new Trainer({
      run,
      network,
      pool,
      device,
      dispatcher,
      playsAhead: !remote && device.backend.name === 'wasm',
      replay,
      learner,
      judge,
      selfPlayOnly,
      demonstrations,
      emit,
    }).runToEnd(options.signal);
    return { ...folders, history: run.history };
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
