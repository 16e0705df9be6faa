import { InputError, quote, requireInteger } from '../base/errors.ts';

export const RULE_SETS = ['standard', 'advanced'] as const;
export type Rules = (typeof RULE_SETS)[number];

/** The two values of each attribute, by bit: [clear, set]. */
export const ATTRIBUTES = [
  ['short', 'tall'],
  ['light', 'dark'],
  ['round', 'square'],
  ['solid', 'hollow'],
] as const;

const ROWS = [0, 4, 8, 12].map((first) => [first, first + 1, first + 2, first + 3]);
const COLUMNS = [0, 1, 2, 3].map((first) => [first, first + 4, first + 8, first + 12]);
const DIAGONALS = [
  [0, 5, 10, 15],
  [3, 6, 9, 12],
];
const SQUARES = [0, 1, 2, 4, 5, 6, 8, 9, 10].map((first) => [first, first + 1, first + 4, first + 5]);

/** The groups of four cells that can win. */
export const LINES: Readonly<Record<Rules, readonly (readonly number[])[]>> = {
  standard: [...ROWS, ...COLUMNS, ...DIAGONALS],
  advanced: [...ROWS, ...COLUMNS, ...DIAGONALS, ...SQUARES],
};

/** A piece's four attribute values among all eight: bits 0-3 for the set bits, 4-7 for the clear ones. */
export function traitsOf(piece: number): number {
  return piece | ((~piece & 15) << 4);
}

export type PieceAttributes = Readonly<Record<(typeof ATTRIBUTES)[number][1], boolean>>;

/** Whether a piece is tall, dark, square and hollow. */
export function pieceAttributes(piece: number): PieceAttributes {
  requireInteger('a piece', piece, 0, 15);
  return Object.fromEntries(ATTRIBUTES.map(([, name], bit) => [name, ((piece >> bit) & 1) === 1])) as PieceAttributes;
}

export function traitNames(traits: number): string[] {
  return ATTRIBUTES.flatMap(([clear, set], bit) => [
    ...((traits >> bit) & 1 ? [set] : []),
    ...((traits >> (bit + 4)) & 1 ? [clear] : []),
  ]);
}

export function parseRules(text: string): Rules {
  const rules = RULE_SETS.find((name) => name === String(text).trim().toLowerCase());
  if (!rules) throw new InputError(`unknown rules ${quote(String(text))}; use "standard" or "advanced"`);
  return rules;
}

export function requireSameRules(model: Rules, wanted: Rules = model): Rules {
  if (model !== wanted) throw new InputError(`this model plays the ${model} rules, not the ${wanted} ones`);
  return model;
}

/** What wins, as a search or a network sees it. A curriculum lets only the first few attributes win. */
export interface WinCondition {
  readonly rules: Rules;
  readonly attributes: number;
}

export function fullGame(rules: Rules): WinCondition {
  return { rules, attributes: ATTRIBUTES.length };
}

export function winnableTraits({ attributes }: WinCondition): number {
  return ((1 << attributes) - 1) * 0x11;
}
