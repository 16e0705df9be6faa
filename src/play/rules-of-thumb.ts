import { createRandom, type Random, randomBelow } from '../base/random.ts';
import { randomOpening } from '../env/opening.ts';
import { isGive, legalActions, PLACE, type Position, play, sensibleActions } from '../env/position.ts';
import { positionsOf } from '../env/record.ts';
import type { Rules } from '../env/rules.ts';
import { isMistake, type SolvedPosition } from '../env/suite.ts';
import type { Solver } from '../solver/solver.ts';
import { safePieces, threatsIn } from './threats.ts';

/** Advice that a person can follow without a computer. */
interface RuleOfThumb {
  readonly title: string;
  readonly advice: string;
  /** The actions that it chooses among: all, or those that a careful player would consider. */
  readonly among: 'legal' | 'safe';
  /** Whether the action follows the advice as it is worded. It must ask for nothing that the advice does not say. */
  allows(position: Position, action: number): boolean;
}

function safeAfter(position: Position, action: number): number {
  return isGive(action) ? 0 : safePieces(play(position, action)).length;
}

function blocks(position: Position, action: number): boolean {
  return threatsIn(position).some(({ gap }) => PLACE + gap === action);
}

export const RULES_OF_THUMB = {
  threats: {
    title: 'See the threats',
    advice:
      'A line of three that some piece can complete is a threat, and a piece that completes none is safe. ' +
      'Give only safe pieces, and place so that one is left.',
    among: 'legal',
    allows: (position, action) => sensibleActions(position).includes(action),
  },
  counting: {
    title: 'Count the safe pieces',
    advice:
      'Whoever has no safe piece to give loses. Place so that exactly one is left, and give it: ' +
      'your opponent must then block, or lose.',
    among: 'safe',
    allows: (position, action) => safeAfter(position, action) === 1,
  },
  parity: {
    title: 'Leave an odd number',
    advice:
      'You give first after placing. So with an odd number of safe pieces you give the last one, ' +
      'unless a new threat or a block changes the count.',
    among: 'safe',
    allows: (position, action) => safeAfter(position, action) % 2 === 1,
  },
  blocking: {
    title: 'Block when you must',
    advice: 'When every other cell would leave you no safe piece, put your piece in the gap of a threat.',
    among: 'legal',
    allows: (position, action) =>
      blocks(position, action) &&
      legalActions(position).every((each) => blocks(position, each) || safeAfter(position, each) === 0),
  },
  patience: {
    title: 'Otherwise keep the threat',
    advice: 'A block frees pieces for your opponent too. While another cell leaves you a safe piece, prefer that cell.',
    among: 'safe',
    allows: (position, action) => !blocks(position, action) && safeAfter(position, action) > 0,
  },
} as const satisfies Record<string, RuleOfThumb>;

export type Topic = keyof typeof RULES_OF_THUMB;
export const TOPICS = Object.keys(RULES_OF_THUMB) as Topic[];

/** A position of careful random play, with `least` to 12 pieces placed. */
export function carefulPosition(rules: Rules, least: number, random: Random): Position {
  const length = 2 * least + randomBelow(random, 2 * (13 - least));
  return positionsOf(randomOpening(rules, length, random))[length];
}

/** The share of right actions among those that the rule allows, and among all that it chooses from. */
interface Shares {
  readonly right: number;
  readonly chance: number;
}

/** `undefined` where the rule makes no choice, or the choice does not matter. */
export function tryRule(topic: Topic, solved: SolvedPosition): Shares | undefined {
  const { among, allows } = RULES_OF_THUMB[topic];
  const choices = (among === 'legal' ? legalActions : sensibleActions)(solved.position);
  const allowed = choices.filter((action) => allows(solved.position, action));
  const shareRight = (actions: readonly number[]): number =>
    actions.filter((action) => !isMistake(solved, action)).length / actions.length;
  if (allowed.length === 0 || allowed.length === choices.length || shareRight(choices) === 1) return undefined;
  return { right: shareRight(allowed), chance: shareRight(choices) };
}

/** In percent, over the positions where the rule makes a choice that matters. */
export interface Figures extends Shares {
  readonly positions: number;
}

const SAMPLE = { positions: 3000, leastPieces: 8 };

export function measureRules(solver: Solver, rules: Rules): Record<Topic, Figures> {
  const sample = Array.from({ length: SAMPLE.positions }, (_, index) => {
    const position = carefulPosition(rules, SAMPLE.leastPieces, createRandom('rules of thumb', index));
    return { position, marks: solver.actionValues(position) };
  });
  const figuresOf = (topic: Topic): Figures => {
    const tried = sample.flatMap((solved) => tryRule(topic, solved) ?? []);
    const percent = (key: keyof Shares): number =>
      Math.round((100 * tried.reduce((sum, shares) => sum + shares[key], 0)) / tried.length);
    return { right: percent('right'), chance: percent('chance'), positions: tried.length };
  };
  return Object.fromEntries(TOPICS.map((topic) => [topic, figuresOf(topic)])) as Record<Topic, Figures>;
}
