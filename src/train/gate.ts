// AlphaGo Zero's gate: self-play keeps its weights until newer ones beat them in a match.

import type { Config } from '../config/schema.ts';
import { playMatch } from '../eval/matches/arena.ts';
import { modelPlayer } from '../eval/players/player-spec.ts';
import { marginOf } from '../eval/statistics.ts';
import type { Model } from '../model/model.ts';
import type { Pool } from '../node/pool.ts';
import type { Metrics } from '../store/run-log.ts';
import { matchOptions } from './judge.ts';
import { firstFullIteration } from './schedule.ts';

export class Gate {
  constructor(
    private readonly config: Config,
    /** The weights that self-play uses. With the gate off, they are always the newest. */
    public weights: Float32Array,
  ) {}

  /** What a checkpoint must hold beside its model, for the run to resume. */
  get state(): Float32Array | undefined {
    return this.config.gate.games > 0 ? this.weights : undefined;
  }

  async offer(pool: Pool, model: Model): Promise<Pick<Metrics, 'promoted' | 'gate_score' | 'gate_margin'>> {
    const { arena, gate } = this.config;
    const { iteration } = model.info.run;
    // A match has the full rules, so it cannot judge what a curriculum's earlier stages teach.
    if (gate.games === 0 || iteration < firstFullIteration(this.config)) {
      this.weights = model.weights;
      return gate.games === 0 ? {} : { promoted: 1 };
    }
    const [newer, older] = [model, { ...model, weights: this.weights }].map((each) =>
      modelPlayer(each, arena.simulations),
    );
    const { score, interval } = await playMatch(pool, newer, older, matchOptions(this.config, gate.games, model));
    const isPromoted = score >= gate.threshold;
    if (isPromoted) this.weights = model.weights;
    return { promoted: Number(isPromoted), gate_score: score, gate_margin: marginOf(score, interval) };
  }
}
