// Written by scripts/measure-rules-of-thumb.ts.
import type { Rules } from '../env/rules.ts';
import type { Figures, Topic } from './rules-of-thumb.ts';

export const GUIDE_FIGURES: Readonly<Record<Rules, Record<Topic, Figures>>> = {
  standard: {
    threats: { right: 78, chance: 28, positions: 1898 },
    counting: { right: 58, chance: 43, positions: 458 },
    parity: { right: 52, chance: 44, positions: 543 },
    blocking: { right: 69, chance: 21, positions: 381 },
    patience: { right: 49, chance: 44, positions: 516 },
  },
  advanced: {
    threats: { right: 79, chance: 24, positions: 1995 },
    counting: { right: 67, chance: 47, positions: 399 },
    parity: { right: 55, chance: 45, positions: 415 },
    blocking: { right: 64, chance: 20, positions: 481 },
    patience: { right: 60, chance: 48, positions: 451 },
  },
};
