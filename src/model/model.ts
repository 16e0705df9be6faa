import { wrongArgument } from '../base/errors.ts';
import { fullGame, type Rules } from '../env/rules.ts';
import { definitionOf, splitWeights } from './network.ts';
import type { NetworkSettings, Snapshot } from './settings.ts';

export interface ModelInfo {
  readonly rules: Rules;
  /** The layout of the state tensor. */
  readonly encoding: string;
  readonly network: NetworkSettings;
  /** Where the weights come from. */
  readonly run: { readonly name: string; readonly seed: number; readonly iteration: number; readonly games: number };
  /** False once game records have trained it, or a model that it started from. */
  readonly selfPlayOnly: boolean;
  readonly packageVersion: string;
}

/** Plain data, which can go to a worker. */
export interface Model {
  readonly info: ModelInfo;
  readonly weights: Float32Array;
}

export function requireModel(model: Model, advice = 'loadModel opens one from its path'): Model {
  if (model?.info && model.weights) return model;
  throw wrongArgument(model, 'a model', advice);
}

export function snapshotOf({ info, weights }: Model): Snapshot {
  return { network: info.network, condition: fullGame(info.rules), weights };
}

/** Weights that say under `rules` what the model says under its own. */
export function weightsUnder(rules: Rules, { info, weights }: Model): Float32Array {
  if (info.rules === rules) return weights;
  const moved = weights.slice();
  definitionOf(info.network).changeRules?.(rules, info.rules, splitWeights(info.network, moved));
  return moved;
}
