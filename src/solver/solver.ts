// The exact solver. Values, best actions and best lines all come from one test, whether the side to act can force a
// given score, which the opening book or an alpha-beta search in WebAssembly answers.
import { requireInteger } from '../base/errors.ts';
import { requireUnfinished } from '../env/notation.ts';
import { ACTIONS, isGive, isOver, legalActions, type Position, play, winningActions } from '../env/position.ts';
import type { Value } from '../env/suite.ts';
import { type Book, bookScore } from './book.ts';
import { SolverEngine } from './engine.ts';
import { type Goal, parseGoal } from './goal.ts';
import { ANY_WIN, actionReaches, DRAW, decisiveScore, type Reaches, winWithin } from './score.ts';

const MAX_DEPTH = 16;
const DEFAULT_MEMORY_MB = 64;

export interface SolverOptions {
  /** The most memory that the table may take. */
  readonly memoryMb?: number;
  /** Without a book, positions with fewer than four pieces placed take seconds or minutes. */
  readonly book?: Book;
}

export interface SolveOptions {
  /** Also give every action's value. */
  readonly actions?: boolean;
  /** Also give a best line and its length. */
  readonly line?: boolean;
  /** Look only this many placements ahead. */
  readonly depth?: number;
}

export interface Solution {
  /** For the side to act; "?" where a bounded look proves nothing. */
  readonly value: Value | '?';
  /** With `actions`: 32 marks, each action's value for the player who takes it, "." where it is illegal. */
  readonly marks?: string;
  /** With `line`, if the value is known: actions to the end. The winner hurries and the loser resists. */
  readonly line?: readonly number[];
  /** The number of placements in `line`. */
  readonly distance?: number;
}

/** Counts only wins and losses of at least the score `win`. */
function valueFrom(reaches: (target: number) => boolean, win: number): Value | '?' {
  if (!reaches(1 - win)) return 'L';
  if (reaches(win)) return 'W';
  return win === ANY_WIN ? 'D' : '?';
}

/** Exact answers under either rule set. They never depend on what was asked before. */
export class Solver {
  readonly #engine: SolverEngine;
  readonly #book: Book | undefined;

  constructor({ memoryMb = DEFAULT_MEMORY_MB, book }: SolverOptions = {}) {
    this.#engine = new SolverEngine(memoryMb);
    this.#book = book;
  }

  readonly reaches: Reaches = (position, target) => {
    const known = this.#book && bookScore(this.#book, position);
    return known === undefined ? this.#engine.reaches(position, target) : known >= target;
  };

  value(position: Position): Value {
    return this.solve(position).value as Value;
  }

  /** 32 marks: each action's value for the player who takes it, "." where it is illegal. */
  actionValues(position: Position): string {
    return this.#marks(requireUnfinished(position), ANY_WIN);
  }

  solve(position: Position, { actions, line, depth = MAX_DEPTH }: SolveOptions = {}): Solution {
    requireUnfinished(position);
    const win = winWithin(position, requireInteger('depth', depth, 1, MAX_DEPTH));
    const value = valueFrom((target) => this.reaches(position, target), win);
    return {
      value,
      ...(actions && { marks: this.#marks(position, win) }),
      ...(line && value !== '?' && this.#bestLine(position, value)),
    };
  }

  /** The first action found that at least draws, or that wins; `undefined` if there is none. */
  find(position: Position, goal: Goal): number | undefined {
    return this.#firstReaching(requireUnfinished(position), parseGoal(goal) === 'win' ? ANY_WIN : DRAW);
  }

  #firstReaching(position: Position, target: number): number | undefined {
    if (!this.reaches(position, target)) return undefined;
    return (
      winningActions(position)[0] ??
      legalActions(position).find((action) => actionReaches(this.reaches, position, action, target))
    );
  }

  #marks(position: Position, win: number): string {
    // No action is better than its position, whose value the book may know.
    const canWin = this.reaches(position, win);
    const marks = new Array<string>(ACTIONS).fill('.');
    for (const action of legalActions(position)) {
      const reaches = (target: number): boolean =>
        (canWin || target < win) && actionReaches(this.reaches, position, action, target);
      marks[action] = valueFrom(reaches, win);
    }
    return marks.join('');
  }

  #bestLine(start: Position, value: Value): { line: number[]; distance: number } {
    const line: number[] = [];
    let score = value === 'D' ? DRAW : decisiveScore(this.reaches, start, value === 'W');
    for (let position = start; !isOver(position); ) {
      const action = this.#firstReaching(position, score) as number;
      line.push(action);
      position = play(position, action);
      if (isGive(action)) score = -score;
    }
    return { line, distance: line.filter((action) => !isGive(action)).length };
  }
}
