import { isGive } from '../../env/position.ts';
import type { Value } from '../../env/suite.ts';

/** An action, and the exact value of the position that it was taken in. */
export interface Choice {
  readonly action: number;
  readonly before: Value;
}

/** Every mistake is one of the first two, and one of the last two. */
export const MISTAKE_KINDS = {
  gives: ({ action }: Choice): boolean => isGive(action),
  placements: ({ action }: Choice): boolean => !isGive(action),
  missedWins: ({ before }: Choice): boolean => before === 'W',
  lostDraws: ({ before }: Choice): boolean => before === 'D',
};

export type MistakeKind = keyof typeof MISTAKE_KINDS;

export const KIND_KEYS = Object.keys(MISTAKE_KINDS) as MistakeKind[];

export const KIND_NAMES: Readonly<Record<MistakeKind, string>> = {
  gives: 'Gives',
  placements: 'Placements',
  missedWins: 'Missed wins',
  lostDraws: 'Lost draws',
};

export function byKind<T>(make: (kind: MistakeKind) => T): Record<MistakeKind, T> {
  return Object.fromEntries(KIND_KEYS.map((kind) => [kind, make(kind)])) as Record<MistakeKind, T>;
}
