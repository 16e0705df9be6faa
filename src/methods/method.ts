// What every method provides.

import type { Random } from '../base/random.ts';
import type { WinCondition } from '../env/rules.ts';
import type { Coroutine } from '../mcts/coroutine.ts';
import type { PuctSettings } from '../mcts/puct.ts';
import type { QuestionSettings } from '../mcts/questions/search.ts';
import type { PolicyTarget } from '../mcts/results.ts';
import type { SearchStrategy, Tree } from '../mcts/tree.ts';
import type { LossWeights, Targets } from '../model/loss.ts';
import type { NetworkSettings } from '../model/settings.ts';

/** The keys under `search` in a config. */
export interface SearchSettings extends PuctSettings, QuestionSettings {
  readonly method?: 'auto' | SearchName;
  readonly evaluations?: number;
}

export type SearchName = 'puct' | 'questions';

/** The keys under `search` that only PUCT reads. */
export const PUCT_KEYS: readonly string[] = ['exploration', 'pruneUnsafe', 'proofs', 'backup'];
export const PUCT_PATHS = PUCT_KEYS.map((key) => `search.${key}`);

/** The keys under `targets` in a config. */
export interface TargetSettings {
  readonly policy: PolicyTarget;
  readonly outcomeShare: number;
  readonly innerVisits: number;
}

/** A self-play game that has ended. */
export interface GameTree {
  readonly tree: Tree;
  /** The nodes of the positions that were played, in order. */
  readonly played: readonly number[];
  readonly random: Random;
}

/** The part of a config that decides which other keys a method reads. */
export interface MethodSettings {
  readonly network: NetworkSettings;
  readonly search: SearchSettings;
  readonly selfPlay: { readonly temperature: number };
  readonly training: { readonly optimizer: string };
}

export interface Method {
  /** The searches that `search.method` may name. The first is the default. */
  readonly searches: readonly SearchName[];
  /** Whether self-play meets positions again often enough to keep their evaluations. */
  readonly caches: boolean;
  /** Whether its network learns from all the samples of one board in one pass, so that they are drawn together. */
  readonly groupsSamples: boolean;
  /** The config keys that change nothing under these settings. */
  unusedKeys(settings: MethodSettings): string[];
  strategy(settings: SearchSettings): SearchStrategy;
  /** What self-play runs at each root, if that is not the tree's usual search. */
  selfPlaySearch?(tree: Tree, simulations: number, evaluations: number, random: Random): Coroutine<void>;
  /** The policy and the value of a packed state, without search, as an evaluation. Each action's chances may follow. */
  predict(condition: WinCondition, state: Int32Array): Coroutine<Float32Array>;
  samplesOf(game: GameTree, settings: TargetSettings): Int32Array;
  /** The targets and weights of the loss. A head that is left out is not trained. */
  targetsOf(samples: Int32Array, weights: LossWeights): Targets;
  /** Measures a policy that `targetsOf` leaves out. */
  policyLoss?(condition: WinCondition, samples: Int32Array): Coroutine<number>;
}

/** `predict` for a network that gives a policy and a value directly. */
export function* networkPrediction(_condition: WinCondition, state: Int32Array): Coroutine<Float32Array> {
  return (yield state).slice();
}
