import { InputError } from '../base/errors.ts';
import { actionName, formatPosition, requireUnfinished } from './notation.ts';
import { ACTIONS, legalMask, type Position, piecesPlaced, safeActions } from './position.ts';
import { plainMarks } from './reading/marks.ts';
import { readPositionRow } from './reading/rows.ts';
import type { Rules } from './rules.ts';

/** A win, draw or loss for the side to act. */
export type Value = 'W' | 'D' | 'L';

export interface SolvedPosition {
  readonly position: Position;
  /** 32 marks: each action's value for the player who takes it, "." where it is illegal. */
  readonly marks: string;
}

export const PHASES = ['early', 'middle', 'late'] as const;
export type Phase = (typeof PHASES)[number];

/** The least and the most pieces placed in each phase. */
export const PHASE_PIECES: Readonly<Record<Phase, readonly [number, number]>> = {
  early: [6, 7],
  middle: [8, 9],
  late: [10, 12],
};

export function phaseOf(position: Position): Phase | undefined {
  const placed = piecesPlaced(position);
  return PHASES.find((phase) => placed >= PHASE_PIECES[phase][0] && placed <= PHASE_PIECES[phase][1]);
}

export function bestValue(marks: string): Value {
  if (marks.includes('W')) return 'W';
  return marks.includes('D') ? 'D' : 'L';
}

export function isMistake({ marks }: SolvedPosition, action: number): boolean {
  return marks[action] !== bestValue(marks);
}

export function isCritical(solved: SolvedPosition): boolean {
  return safeActions(solved.position).some((action) => isMistake(solved, action));
}

/** The first line of a suite, since the same position has other values under other rules. */
export function formatSuiteHeader(rules: Rules): string {
  return `# rules: ${rules}`;
}

export function formatSuiteLine({ position, marks }: SolvedPosition): string {
  return `${formatPosition(position)}\t${marks}`;
}

export function parseSuiteLine(line: string, rules: Rules): SolvedPosition {
  const { position, rest } = readPositionRow(line, rules);
  requireUnfinished(position);
  const marks = plainMarks(rest[0] ?? '').toUpperCase();
  if (!/^[WDL.]{32}$/.test(marks))
    throw new InputError('expected a tab and 32 marks (W, D, L or ".") after the position');
  const legal = legalMask(position);
  for (let action = 0; action < ACTIONS; action++) {
    if ((marks[action] === '.') !== (legal[action] === 0)) {
      const fault = legal[action] ? 'is legal but has no value' : 'has a value but is illegal';
      throw new InputError(`action ${action} (${actionName(action)}) ${fault}`);
    }
  }
  return { position, marks };
}
