// A method is a way to search and learn with one kind of network: its rules of search, the samples that it takes from
// a tree, and its loss. Each has a folder here, an entry in METHODS, and its defaults in configs/methods/NAME.yaml.

import type { MethodName } from '../mcts/evaluator.ts';
import { definitionOf } from '../model/network.ts';
import type { NetworkSettings } from '../model/settings.ts';
import { gnnMethod } from './gnn/method.ts';
import type { Method } from './method.ts';
import { puctMethod } from './puct/method.ts';
import { questionsMethod } from './questions/method.ts';
import { turnsMethod } from './turns/method.ts';

export const METHODS: Readonly<Record<MethodName, Method>> = {
  gnn: gnnMethod,
  puct: puctMethod,
  questions: questionsMethod,
  turns: turnsMethod,
};

export function methodOf(network: Pick<NetworkSettings, 'type' | 'layers'>): Method {
  return METHODS[definitionOf(network).method];
}
