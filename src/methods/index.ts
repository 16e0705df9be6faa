import type { MethodName } from '../mcts/evaluator.ts';
import { definitionOf } from '../model/network.ts';
import type { NetworkSettings } from '../model/settings.ts';
import type { Method } from './method.ts';
import { puct } from './puct/method.ts';
import { questions } from './questions/method.ts';
import { turns } from './turns/method.ts';

export const METHODS: Readonly<Record<MethodName, Method>> = { puct, questions, turns };

export function methodOf(network: Pick<NetworkSettings, 'type' | 'layers'>): Method {
  return METHODS[definitionOf(network).method];
}
