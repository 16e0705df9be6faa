import type { Position } from '../../env/position.ts';
import type { Threat } from '../../play/threats.ts';
import type { Hints, ReviewSoFar } from './workers.ts';

export const PAGE_SECTIONS = ['play', 'learn', 'puzzles'] as const;
export type Section = (typeof PAGE_SECTIONS)[number];

export interface Status {
  readonly previous: string;
  readonly headline: string;
  readonly detail: string;
}

export interface Tool {
  readonly label: string;
  /** Without it, the tool is disabled. */
  readonly use?: () => void;
  readonly pressed?: boolean;
  readonly primary?: boolean;
}

export interface TableView {
  readonly position: Position;
  /** The actions whose buttons can be used. */
  readonly usable: readonly number[];
  readonly lastPlacement?: number;
  readonly hints?: Hints;
  /** The action that the coach would take, unless all of them lose. */
  readonly starred?: number;
  /** The action that the coach is speaking of. */
  readonly asked?: number;
  readonly threats?: readonly Threat[];
  /** Where given, each piece is marked as one of these or not. */
  readonly safe?: readonly number[];
  /** Draws every line that counts. */
  readonly showsLines?: boolean;
}

/** What the coach says beside the board. */
export interface Advice {
  readonly sentences: readonly string[];
  readonly tools?: readonly Tool[];
}

/** All that is on the screen for one mode. */
export interface PageView extends TableView {
  readonly section: Section;
  readonly status: Status;
  readonly tools: readonly Tool[];
  readonly advice?: Advice;
  /** Play has stopped at a wrong action, and the advice says why. */
  readonly isHalted?: boolean;
  readonly review?: ReviewSoFar;
  /** The part of the address after "#", where it is not the game's. */
  readonly link?: string;
}

/** One use of the table: a game, a set-up, the lesson, a puzzle, or a line of best play. */
export interface Mode {
  /** Also asks for the background work that the view needs. */
  view(): PageView;
  /** Takes one of the view's usable actions. */
  choose?(action: number): void;
  /** The mode to which closing this one returns. */
  readonly beneath?: Mode;
}
