// The training loop. Each iteration plays games against itself, adds their samples to the replay buffer, learns from
// the buffer, judges the new weights and writes a checkpoint. train.ts puts its parts together.

import { createRandom } from '../base/random.ts';
import type { Engine } from '../device/engine.ts';
import { ENCODING } from '../env/encoding.ts';
import type { Model } from '../model/model.ts';
import { SAMPLE_WORDS, statesOf } from '../model/sample.ts';
import { drawFrom } from '../model/sampling.ts';
import type { NetworkSettings, Snapshot } from '../model/settings.ts';
import { VERSION } from '../node/package.ts';
import type { Pool } from '../node/pool.ts';
import { keptRows } from '../store/checkpoint.ts';
import type { Metrics } from '../store/run-log.ts';
import { playClosingMatch, requireNoCollapse } from './ending.ts';
import type { Emit, Stage } from './events.ts';
import type { Gate } from './gate.ts';
import type { Assessment, Judge } from './judge.ts';
import type { Learner, MeanLosses } from './learner.ts';
import { POLICY_ENTROPY } from './policy-entropy.ts';
import { Replay } from './replay.ts';
import type { Run } from './run.ts';
import { conditionAt, firstFullIteration, learningRateAt } from './schedule.ts';
import { type Dispatcher, SelfPlayJobs, withJobsFor } from './self-play-jobs.ts';
import { bestIteration, recentGain, totalGain } from './trend.ts';

const ENTROPY_POSITIONS = 128;
const NO_SAMPLES =
  'self-play made no samples, so there is nothing to learn. Its games are decided as they start: lower selfPlay.minOpening and selfPlay.maxOpening, or raise selfPlay.games';

/** Keeps the log readable: six significant digits, and whole numbers as they are. */
function rounded<Row extends Partial<Metrics>>(row: Row): Row {
  const round = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [column, round(value)])) as Row;
}

export interface TrainerParts {
  readonly run: Run;
  readonly network: NetworkSettings;
  readonly pool: Pool;
  readonly engine: Engine;
  readonly dispatcher: Dispatcher;
  /** Whether the engine plays the games, and not the workers of a queue. */
  readonly playsHere: boolean;
  readonly replay: Replay;
  readonly learner: Learner;
  readonly judge: Judge;
  readonly gate: Gate;
  readonly selfPlayOnly: boolean;
  /** Samples to learn from before the first self-play under the full rules, for which their labels hold. */
  readonly demonstrations?: Int32Array;
  readonly emit: Emit;
}

export class Trainer {
  /** The clock's reading when the run would have begun, had it never stopped. */
  #origin = 0;
  /** The time that the finished iterations took, which the schedules of a timed run follow. */
  #seconds = 0;
  #spent: Record<Stage, number> = { 'self-play': 0, learning: 0, evaluation: 0 };
  #ahead: Promise<SelfPlayJobs> | undefined;
  #hasWarned = false;

  constructor(private readonly parts: TrainerParts) {}

  async runToEnd(signal?: AbortSignal): Promise<void> {
    const { run, replay, learner, judge, gate, pool, demonstrations, emit } = this.parts;
    const [started, busyBefore] = [performance.now(), pool.busySeconds];
    if (run.history.length === 0 && !signal?.aborted) await this.#measureStart();
    this.#seconds = run.history.at(-1)?.seconds ?? 0;
    this.#origin = performance.now() - 1000 * this.#seconds;
    for (let iteration = run.history.length + 1; !run.finished && !signal?.aborted; iteration++) {
      requireNoCollapse(run);
      this.#spent = { 'self-play': 0, learning: 0, evaluation: 0 };
      if (demonstrations && iteration === firstFullIteration(run.config))
        await this.#warmStart(demonstrations, iteration);
      const { samples, evaluations, records } = await this.#selfPlay(iteration);
      run.saveRecords(iteration, records);
      this.#addToReplay(samples, iteration);
      const losses = await this.#learnFrom(samples, iteration);
      const model = this.#model(learner.state.averaged, iteration);
      const { columns, wrong } = await this.#judge(model, iteration);
      const metrics = this.#metrics(iteration, evaluations, { ...losses, ...columns }, wrong);
      this.#seconds = metrics.seconds;
      if (!run.endsWith(metrics)) this.#playAhead(iteration + 1);
      run.commit(metrics, wrong, { model, optimizer: learner.state, replay: replay.contents(), promoted: gate.state });
      const offered = (pool.workers * (performance.now() - started)) / 1000;
      emit({ type: 'iteration', metrics, busy: (pool.busySeconds - busyBefore) / offered });
    }
    if (run.finished && !signal?.aborted) await playClosingMatch(run, judge, pool, emit);
  }

  async #measureStart(): Promise<void> {
    const { run, learner, judge, pool, engine, emit } = this.parts;
    const { columns, wrong } = await judge.assess(pool, engine, this.#model(learner.state.averaged, 0));
    const mistakes = rounded(columns);
    run.recordStart({ mistakes, wrong });
    emit({ type: 'start-measured', mistakes });
  }

  async #timed<T>(iteration: number, stage: Stage, work: (report: (share: number) => void) => Promise<T>): Promise<T> {
    const report = (share: number): void => this.parts.emit({ type: 'progress', iteration, stage, share });
    const started = performance.now();
    report(0);
    const result = await work(report);
    this.#spent[stage] += (performance.now() - started) / 1000;
    return result;
  }

  #snapshot(weights: Float32Array, iteration: number): Snapshot {
    const { run, learner } = this.parts;
    return { network: learner.config.network, condition: conditionAt(run.config, iteration), weights };
  }

  async #play(iteration: number): Promise<SelfPlayJobs> {
    const { run, dispatcher, playsHere, gate, engine, pool, emit } = this.parts;
    const config = playsHere ? withJobsFor(engine, pool.workers, run.config) : run.config;
    const jobs = new SelfPlayJobs(
      config,
      iteration,
      this.#snapshot(gate.weights, iteration),
      (games) => emit({ type: 'progress', iteration, stage: 'self-play', share: games / config.selfPlay.games }),
      this.#seconds,
    );
    await dispatcher.play(jobs);
    return jobs;
  }

  #playAhead(iteration: number): void {
    const { run, playsHere, engine } = this.parts;
    // On wasm, self-play needs nothing from this thread, and so can start while it writes a checkpoint.
    const playsAhead = playsHere && engine.backend.name === 'wasm';
    // Demonstrations may yet change the weights.
    const isReady = playsAhead && iteration !== firstFullIteration(run.config);
    this.#ahead = isReady ? this.#play(iteration) : undefined;
    // If the run ends here after all, closing the pool cuts it short.
    this.#ahead?.catch(() => {});
  }

  #selfPlay(iteration: number): Promise<ReturnType<SelfPlayJobs['collect']>> {
    return this.#timed(iteration, 'self-play', async () => (await (this.#ahead ?? this.#play(iteration))).collect());
  }

  #addToReplay(samples: Int32Array, iteration: number): void {
    const { run, replay } = this.parts;
    // The targets of an earlier stage of a curriculum are wrong in this one.
    if (
      iteration > 1 &&
      conditionAt(run.config, iteration).attributes !== conditionAt(run.config, iteration - 1).attributes
    )
      replay.clear();
    replay.add(samples, run.config.replay.growth);
  }

  /** Measures the network on the new samples, and then trains on the buffer in proportion to their number. */
  async #learnFrom(samples: Int32Array, iteration: number): Promise<Partial<Metrics>> {
    const { run, replay, learner, engine, emit } = this.parts;
    const count = samples.length / SAMPLE_WORDS;
    if (count === 0) {
      if (!this.#hasWarned) emit({ type: 'warning', message: NO_SAMPLES });
      this.#hasWarned = true;
      return {};
    }
    const random = createRandom(run.config.seed, 'entropy', iteration);
    const states = statesOf(drawFrom(samples, Math.min(ENTROPY_POSITIONS, count), random));
    const [policy_entropy, held_out_loss] = await this.#timed(iteration, 'learning', () =>
      Promise.all([
        engine.run(POLICY_ENTROPY, { snapshot: this.#snapshot(learner.state.averaged, iteration), states }),
        learner.heldOutLoss(samples, iteration),
      ]),
    );
    const { policy, value, gradientNorm } = await this.#learn(
      replay,
      run.config.training.reuse * learner.examplesIn(samples),
      iteration,
    );
    return { policy_loss: policy, value_loss: value, gradient_norm: gradientNorm, held_out_loss, policy_entropy };
  }

  #learn(replay: Replay, examples: number, iteration: number): Promise<MeanLosses> {
    return this.#timed(iteration, 'learning', (report) =>
      this.parts.learner.train(replay, examples, iteration, report, this.#seconds),
    );
  }

  async #warmStart(demonstrations: Int32Array, iteration: number): Promise<void> {
    const examples = new Replay(demonstrations.length / SAMPLE_WORDS);
    examples.add(demonstrations);
    await this.#learn(
      examples,
      this.parts.run.config.demonstrations.passes * this.parts.learner.examplesIn(demonstrations),
      iteration,
    );
    this.parts.gate.weights = this.parts.learner.state.averaged;
  }

  #judge(model: Model, iteration: number): Promise<Assessment> {
    const { judge, gate, pool, engine } = this.parts;
    return this.#timed(iteration, 'evaluation', async () => {
      const [{ columns, wrong }, gated] = await Promise.all([
        judge.assess(pool, engine, model),
        gate.offer(pool, model),
      ]);
      return { columns: { ...columns, ...gated }, wrong };
    });
  }

  #model(weights: Float32Array, iteration: number): Model {
    const { run, network, selfPlayOnly } = this.parts;
    const { rules, seed, selfPlay } = run.config;
    const origin = { name: run.folders.name, seed, iteration, games: iteration * selfPlay.games };
    return {
      info: { rules, encoding: ENCODING, network, run: origin, selfPlayOnly, packageVersion: VERSION },
      weights,
    };
  }

  #metrics(
    iteration: number,
    evaluations: number,
    measured: Assessment['columns'] & Partial<Metrics>,
    wrong: string,
  ): Metrics {
    const { run, replay } = this.parts;
    const { games } = run.config.selfPlay;
    const row = rounded({
      iteration,
      seconds: (performance.now() - this.#origin) / 1000,
      games: iteration * games,
      ...measured,
      games_per_second: games / this.#spent['self-play'],
      evaluations_per_game: evaluations / games,
      self_play_seconds: this.#spent['self-play'],
      learning_seconds: this.#spent.learning,
      evaluation_seconds: this.#spent.evaluation,
      learning_rate: learningRateAt(run.config, iteration, this.#seconds),
      replay_size: replay.size,
    });
    const judged = [...run.judged, { ...row, wrong }];
    const gains = rounded({
      ...totalGain(run.start?.wrong, wrong),
      ...recentGain(judged, firstFullIteration(run.config)),
    });
    return { ...row, ...gains, best_iteration: bestIteration(judged, keptRows(run.folders.checkpoints, judged)) };
  }
}
