// A network is a definition in networks/, at a width and a depth, or else a user's own layers. This file builds its
// graph and lays its weights out in one flat vector, which is how every other part stores and passes them.

import { type Random, randomNormal } from '../base/random.ts';
import { STATE_SHAPE } from '../env/encoding.ts';
import { fullGame, type WinCondition } from '../env/rules.ts';
import { BATCH, concat, type Parameter, sizeOf, Term } from './graph.ts';
import type { MessagePassing } from './message-passing/layer.ts';
import type { Heads, Network } from './networks/definition.ts';
import { NETWORKS, type NetworkType } from './networks/index.ts';
import { Layers, placingFlag } from './networks/layers.ts';
import { givesChances } from './networks/own.ts';
import type { NetworkSettings } from './settings.ts';

export interface NetworkGraph extends Omit<Heads, 'policy'> {
  /** [batch, 8, 16]. */
  readonly state: Term;
  /** The policy without its mask. */
  readonly logits: Term;
  /** 1 for a legal action. */
  readonly legal: Term;
  readonly parameters: readonly Parameter[];
}

const OWN_NETWORK: Network = {
  method: 'puct',
  reads: 'the raw planes',
  symmetric: false,
  usesSlots: false,
  build(): never {
    throw new Error('a custom network has layers, not a graph');
  },
};

const OWN_WITH_CHANCES: Network = { ...OWN_NETWORK, method: 'questions' };

export function definitionOf({ type, layers }: Pick<NetworkSettings, 'type' | 'layers'>): Network {
  if (Object.hasOwn(NETWORKS, type)) return NETWORKS[type as NetworkType];
  return layers && givesChances(layers) ? OWN_WITH_CHANCES : OWN_NETWORK;
}

/** What trains a network: its own SIMD kernel, fused operations, a graph of stock operations, or a user's layers. */
export type EngineName = 'simd' | 'fused' | 'graph' | 'layers';

export function engineNameOf(network: NetworkSettings): EngineName {
  if (network.layers) return 'layers';
  const { messagePassing, kernel } = definitionOf(network);
  if (messagePassing) return network.isStock ? 'graph' : 'fused';
  return kernel ? 'simd' : 'graph';
}

/** Call it only for a network whose engine is `fused`. */
export function messagePassingOf(network: NetworkSettings): MessagePassing {
  return definitionOf(network).messagePassing?.(new Layers(), network) as MessagePassing;
}

function legalActionsOf(state: Term): Term {
  const placing = placingFlag(state);
  const gives = state.slice(1, 4, 1).mul(placing.equal(0));
  const placements = state.slice(1, 0, 1).equal(0).mul(placing);
  return concat(2, [gives, placements]).reshape(32);
}

const graphs = new Map<string, NetworkGraph>();

/** The graph for positions with at most `slots` empty cells. */
export function graphOf({ type, width, depth }: NetworkSettings, condition: WinCondition, slots = 16): NetworkGraph {
  const key = [type, width, depth, condition.rules, condition.attributes, slots].join();
  let graph = graphs.get(key);
  if (!graph) {
    const state = new Term({ type: 'state' }, [], [BATCH, ...STATE_SHAPE]).reshape(8, 16);
    const layers = new Layers();
    const heads = definitionOf({ type }).build({ state, layers, condition, width, depth, slots });
    const legal = legalActionsOf(state);
    graph = { ...heads, logits: heads.policy, legal, state, parameters: layers.parameters };
    graphs.set(key, graph);
  }
  return graph;
}

export function parametersOf(network: NetworkSettings): readonly Parameter[] {
  return (network.layers ?? graphOf(network, fullGame('standard'))).parameters;
}

export function weightCount(network: NetworkSettings): number {
  return parametersOf(network).reduce((count, { shape }) => count + sizeOf(shape), 0);
}

/** The part of `weights` that each parameter has. */
export function splitWeights(network: NetworkSettings, weights: Float32Array): Map<string, Float32Array> {
  const parts = new Map<string, Float32Array>();
  let start = 0;
  for (const { name, shape } of parametersOf(network)) {
    parts.set(name, weights.subarray(start, start + sizeOf(shape)));
    start += sizeOf(shape);
  }
  return parts;
}

/** A number for each weight, from its parameter. */
export function mapWeights(network: NetworkSettings, value: (parameter: Parameter) => number): Float32Array {
  const weights = new Float32Array(weightCount(network));
  let at = 0;
  for (const parameter of parametersOf(network)) {
    for (const end = at + sizeOf(parameter.shape); at < end; at++) weights[at] = value(parameter);
  }
  return weights;
}

export function initialWeights(network: NetworkSettings, random: Random): Float32Array {
  const weights = mapWeights(network, ({ spread }) => (spread === 0 ? 0 : spread * randomNormal(random)));
  const parts = splitWeights(network, weights);
  for (const { name, shape } of parametersOf(network).filter(({ startsAlike }) => startsAlike)) {
    const part = parts.get(name) as Float32Array;
    const size = sizeOf(shape.slice(1));
    for (let at = size; at < part.length; at += size) part.copyWithin(at, 0, size);
  }
  return weights;
}
