import { attention } from './attention.ts';
import type { Network } from './definition.ts';
import { dual } from './dual.ts';
import { gnn } from './gnn.ts';
import { pair } from './pair/network.ts';
import { relational } from './relational.ts';
import { resnet, resnetChances } from './resnet.ts';
import { turns } from './turns/network.ts';

/** Every value of the config key `network.type`. */
export const NETWORKS = {
  gnn,
  turns,
  relational,
  pair,
  resnet,
  'resnet-chances': resnetChances,
  attention,
  dual,
} satisfies Record<string, Network>;

export type NetworkType = keyof typeof NETWORKS;

export const DEFAULT_NETWORK: NetworkType = 'gnn';
