import type { BuiltInSpec } from '../players/built-in.ts';

export interface Opponent {
  /** Its name in links and on the command line. */
  readonly id: string;
  readonly name: string;
  readonly spec: BuiltInSpec;
  /** How it plays, in a few words. */
  readonly manner?: string;
}

/** In place of an opponent: two people play each other. */
export const PERSON = 'person';

export const NETWORK_SIMULATIONS = 200;
export const NETWORK_LEVEL: Opponent = {
  id: 'network',
  name: 'Network',
  spec: { kind: 'net', simulations: NETWORK_SIMULATIONS },
  manner: 'taught itself',
};

/** Zero is not among the levels, since it is not stronger than `network`. */
export const ZERO_OPPONENT: Opponent = {
  id: 'zero',
  name: 'Zero',
  spec: { kind: 'zero', simulations: NETWORK_SIMULATIONS },
  manner: 'learned from the bare board',
};

/** Opponents for people, each stronger than the one before. */
export const LEVELS: readonly Opponent[] = [
  { id: 'beginner', name: 'Beginner', spec: { kind: 'beginner' }, manner: 'often slips' },
  { id: 'careful', name: 'Careful', spec: { kind: 'safe' }, manner: 'sees threats' },
  { id: 'tactician', name: 'Tactician', spec: { kind: 'minimax', depth: 3 }, manner: 'looks ahead' },
  NETWORK_LEVEL,
  { id: 'champion', name: 'Champion', spec: { kind: 'champion' }, manner: 'never errs' },
];
