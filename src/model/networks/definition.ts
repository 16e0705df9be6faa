// The interface that every built-in network implements.

import type { Rules, WinCondition } from '../../env/rules.ts';
import type { Evaluator, MethodName } from '../../mcts/evaluator.ts';
import type { Term } from '../graph.ts';
import type { HeadName } from '../loss.ts';
import type { MessagePassing } from '../message-passing/layer.ts';
import type { NetworkSettings, Snapshot } from '../settings.ts';
import type { Layers } from './layers.ts';

export interface NetworkContext {
  /** [batch, 8, 16]: the state tensor, each plane flat. */
  readonly state: Term;
  readonly layers: Layers;
  readonly condition: WinCondition;
  readonly width: number;
  readonly depth: number;
  /** No position in the batch has more empty cells than this. */
  readonly slots: number;
}

export interface Heads {
  /** [batch, 32] logits, not yet masked. */
  readonly policy: Term;
  /** [batch, 3] logits of a win, a draw and a loss. */
  readonly value: Term;
  /**
   * For the search by questions, [batch, 32, 3] logits of each action's chances. For PUCT, [batch, 32] values from -1
   * to 1: an extra target that play does not use.
   */
  readonly actionValues: Term;
  /** [batch, 16, 16, 4] for each piece on each cell: the placer's logits of the policy, a win, a draw and a loss. */
  readonly turns?: Term;
  /** What is trained in their place, if they only follow from something else. */
  readonly trained?: Partial<Record<HeadName, Term>>;
}

export interface Network {
  readonly method: MethodName;
  /** What its first learned layer is given, for the first line of a run. */
  readonly reads: 'the raw planes' | 'hand-made features';
  /** Whether it treats symmetric positions alike by construction. The others are trained with augmentation. */
  readonly symmetric: boolean;
  /** Whether it makes use of `slots`, as `findFeatures` does. Its cost in TF.js then grows with the empty cells. */
  readonly usesSlots: boolean;
  /** Whether its outputs are right by construction wherever the rules decide on sight. */
  readonly knowsTheRules?: boolean;
  /** Whether its policy is trained among the safe actions alone, so that the rules must always mask the others. */
  readonly learnsSafeActionsOnly?: boolean;
  /** Evaluates without TF.js, which is faster for one position and lets a page do without it. Tests hold it to the graph. */
  kernel?(snapshot: Snapshot): Evaluator<Float32Array>;
  /** Its layers as data, which TF.js runs as fused operations in training. The kernel then serves only the players. */
  messagePassing?(layers: Layers, size: Pick<NetworkSettings, 'width' | 'depth'>): MessagePassing;
  /** Stored with a model, so that it is refused rather than misread if its fixed first stage changes. */
  featuresVersion?(rules: Rules): string;
  /** For weights whose meaning depends on the rules: makes them say under `to` what they say under `from`. */
  changeRules?(to: Rules, from: Rules, parameters: ReadonlyMap<string, Float32Array>): void;
  build(context: NetworkContext): Heads;
}
