import type { WinCondition } from '../env/rules.ts';
import type { OwnLayers } from './networks/own.ts';
export interface NetworkSettings {
  /** A built-in network's name, or `custom`. */
  readonly type: string;
  /** Both are 0 for a custom network, which has `layers` instead. */
  readonly width: number;
  readonly depth: number;
  readonly layers?: OwnLayers;
  /** A run sets this to do without the network's fused operations. A model never has it. */
  readonly isStock?: boolean;
}

/** The fused kernel works on this many floats at a time. */
export const WIDTH_STEP = 32;
export const MAX_WIDTH = 256;
export const MAX_DEPTH = 12;

/** A network with its weights, and the game that it plays. */
export interface Snapshot {
  readonly network: NetworkSettings;
  /** The rule set, and how many attributes can win at this stage of a curriculum. */
  readonly condition: WinCondition;
  /** Never changed in place: kernels tell weights apart by identity. */
  readonly weights: Float32Array;
}
