// Training improves a network by self-play. `run-config.ts` plans a run, this file puts its parts together, and
// `trainer.ts` has the loop: self-play, replay buffer, learner, judge, checkpoint. `run.ts` keeps the run on disk.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom } from '../base/random.ts';
import type { ConfigInput } from '../config/schema.ts';
import { unusedKeyWarnings } from '../config/unused-keys.ts';
import { stopBackend } from '../device/backend.ts';
import { openEngine } from '../device/open-engine.ts';
import { METHODS } from '../methods/index.ts';
import { searchNameOf } from '../methods/searches.ts';
import { definitionOf, initialWeights } from '../model/network.ts';
import { freshState, type OptimizerState } from '../model/optimizer.ts';
import { lockFolder } from '../node/lock.ts';
import { Pool } from '../node/pool.ts';
import type { Metrics } from '../store/run-log.ts';
import { demonstrationsOf } from './demonstrations.ts';
import type { Emit } from './events.ts';
import { Gate } from './gate.ts';
import { Judge } from './judge.ts';
import { Learner } from './learner.ts';
import { requireRebuildable } from './own/network.ts';
import { probeOf } from './probe.ts';
import { Replay } from './replay.ts';
import { Run, type RunFolders, requireWritable, savedCheckpoint } from './run.ts';
import { planRun, type RunChoice, type RunPlan, untrustedError } from './run-config.ts';
import { firstFullIteration } from './schedule.ts';
import { type Dispatcher, localDispatcher } from './self-play-jobs.ts';
import { loadStart } from './start.ts';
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
export async function train(source?: string | ConfigInput, options: TrainOptions = {}): Promise<TrainResult> {
  return runTraining(await planRun(source, [], options), options);
}

/** The optimizer's state for a run that has neither a checkpoint nor a model to start from. */
function untrainedState({ config, network, weights, folders }: RunPlan): OptimizerState {
  if (network.layers && !weights)
    throw untrustedError(join(folders.logs, 'run.json'), `the module ${config.network.type}`);
  return freshState(weights ?? initialWeights(network, createRandom(config.seed, 'weights')));
}

/**
 * With a `remote` dispatcher, which its caller closes, self-play leaves this machine's threads alone.
 * A dry run stops after the checks.
 */
export async function runTraining(
  plan: RunPlan,
  options: TrainOptions & { readonly dryRun?: boolean },
  remote?: Dispatcher,
): Promise<TrainResult> {
  const { folders, config, network } = plan;
  const fullConfig = { ...config, network: { ...network, isStock: config.training.operations === 'stock' } };
  const { method, reads } = definitionOf(network);
  const emit = options.onEvent ?? ((): void => {});
  const warn = (message: string): void => emit({ type: 'warning', message });

  // A trainer that is still running could prune the checkpoints while they are read, and they would then seem damaged.
  if (!options.dryRun && existsSync(folders.checkpoints)) (await lockFolder(folders.checkpoints))();
  // All input is read and checked before anything is written.
  const saved = savedCheckpoint(folders, config, warn);
  const begun = saved ? undefined : loadStart(config, warn);
  const earlier = saved ?? begun;
  const optimizer = earlier?.optimizer ?? untrainedState(plan);
  const needsDemonstrations = (saved?.history.length ?? 0) < firstFullIteration(config);
  const demonstrations = needsDemonstrations ? await demonstrationsOf(fullConfig, warn) : undefined;
  const judge = new Judge(config);
  requireWritable(folders);
  const warnings = [plan.warning ?? [], unusedKeyWarnings(plan)].flat();

  const cleanUps: (() => unknown)[] = [];
  try {
    const pool = new Pool(options.workers);
    cleanUps.push(() => pool.close());
    await requireRebuildable(config.network.type, network, pool);
    const engine = await openEngine(fullConfig, pool, (positions) => probeOf(fullConfig, positions), warn);
    cleanUps.push(() => stopBackend(engine.backend));
    if (options.dryRun) {
      for (const warning of warnings) warn(warning);
      return { ...folders, history: saved?.history ?? [] };
    }

    const run = await Run.open(folders, config, method, saved, begun?.start, warn);
    cleanUps.push(run.close);
    const learner = new Learner(fullConfig, optimizer, engine);
    const replay = new Replay(config.replay.capacity);
    replay.add(earlier?.replay ?? new Int32Array());

    emit({
      type: 'start',
      folders,
      config,
      summary: `learns from ${reads}, computed by ${engine.description}`,
      method: { name: method, search: METHODS[method].selfPlaySearch ? 'survey' : searchNameOf(method, config.search) },
      backend: engine.backend,
      workers: pool.workers,
      history: run.history,
      start: run.start,
    });
    for (const warning of warnings) warn(warning);
    await new Trainer({
      run,
      network,
      pool,
      engine,
      dispatcher: remote ?? localDispatcher(engine, pool.workers),
      playsHere: !remote,
      replay,
      learner,
      judge,
      gate: new Gate(config, saved?.promoted ?? optimizer.averaged),
      selfPlayOnly: !demonstrations && (earlier?.model.info.selfPlayOnly ?? true),
      demonstrations,
      emit,
    }).runToEnd(options.signal);
    return { ...folders, history: run.history };
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
