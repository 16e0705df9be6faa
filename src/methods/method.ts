// What it takes to be a way of searching and learning.

import type { Random } from '../base/random.ts';
import type { WinCondition } from '../env/rules.ts';
import type { Coroutine } from '../mcts/coroutine.ts';
import { EVALUATION_SIZE } from '../mcts/evaluator.ts';
import type { PuctSettings } from '../mcts/puct.ts';
import type { QuestionSettings } from '../mcts/questions/search.ts';
import type { PolicyTarget } from '../mcts/results.ts';
import type { SearchRules, Tree } from '../mcts/tree.ts';
import type { LossWeights, Targets } from '../model/loss.ts';

/** The keys under `search` in a config. */
export interface SearchSettings extends PuctSettings, QuestionSettings {
  readonly method?: 'auto' | SearchName;
  readonly evaluations?: number;
}

export type SearchName = 'puct' | 'questions';

/** Those under `targets`. */
export interface TargetSettings {
  readonly policy: PolicyTarget;
  readonly outcomeShare: number;
  readonly innerVisits: number;
}

/** A self-play game that has ended. */
export interface GameTree {
  readonly tree: Tree;
  /** Its nodes, from its first to its last. */
  readonly played: readonly number[];
  readonly random: Random;
}

export interface Method {
  /** For the first lines of a run. */
  readonly about: string;
  /** By config key, where they are not the schema's. */
  readonly defaults: Readonly<Record<string, number | boolean | string>>;
  /** Those that its self-play can use; the first is its own. */
  readonly searches: readonly SearchName[];
  /** The config keys that it does not read, beside those of another search. */
  readonly idleKeys: readonly string[];
  /** Whether self-play meets positions again often enough to keep their evaluations. */
  readonly caches: boolean;
  rules(settings: SearchSettings): SearchRules;
  /** The policy and the value of a packed state, without search, as an evaluation. */
  opinion(condition: WinCondition, state: Int32Array): Coroutine<Float32Array>;
  samplesOf(game: GameTree, settings: TargetSettings): Int32Array;
  /** Its loss. A head that is left out is not trained. */
  targetsOf(samples: Int32Array, weights: LossWeights): Targets;
  /** Measures a policy that `targetsOf` leaves out. */
  policyLoss?(condition: WinCondition, samples: Int32Array): Coroutine<number>;
}

/** For a method whose rows begin with an evaluation. */
export function* ownOpinion(_condition: WinCondition, state: Int32Array): Coroutine<Float32Array> {
  return (yield state).slice(0, EVALUATION_SIZE);
}
