// Where a person was in the lesson, the guide, the puzzles and a second try.
import { InputError, requireInteger, requireVersion } from '../../base/errors.ts';
import { actionName } from '../../env/notation.ts';
import { formatRecord, parseRecord } from '../../env/record.ts';
import { LESSON } from '../../play/lesson.ts';
import { formatPuzzle, parseList, parsePuzzle } from '../../play/progress.ts';
import type { Puzzle } from '../../play/puzzles.ts';
import { TOPICS, type Topic } from '../../play/rules-of-thumb.ts';

/** A puzzle that is being played: a rated one has a depth, one of the guide has a topic, and a mistake of one's own has neither. */
export interface Exercise {
  readonly puzzle: Puzzle;
  readonly depth?: number;
  readonly topic?: Topic;
  readonly actions: readonly number[];
  /** Whether the last action is the person's, and is either wrong or not yet judged. */
  readonly inDoubt?: boolean;
  readonly showsAnswer?: boolean;
  /** What the first try did to the rating, in words. It is set once that try is over. */
  readonly score?: string;
}

export interface Bookmarks {
  /** The values of the puzzles' two menus. */
  readonly kind: string;
  readonly depth: string;
  readonly lesson: { readonly step: number; readonly chosen?: number };
  /** A position of the guide. While there is one, Learn shows it in place of the lesson. */
  readonly guide?: Exercise;
  readonly puzzle?: Exercise;
  /** The last puzzles that moved the rating, so that a second tab does not move it again. */
  readonly rated: readonly string[];
  /** The links of a game that is a second try, and of the first; and the action at which they part. */
  readonly retry?: {
    readonly link: string;
    readonly original: string;
    readonly index: number;
    readonly begun: boolean;
  };
}

export const NO_BOOKMARKS: Bookmarks = { kind: '', depth: '', lesson: { step: 0 }, rated: [] };

const VERSION = 1;

type StoredExercise = Omit<Exercise, 'puzzle' | 'actions'> & Record<'puzzle' | 'actions', string>;

function formatExercise(exercise: Exercise): StoredExercise {
  return { ...exercise, puzzle: formatPuzzle(exercise.puzzle), actions: exercise.actions.map(actionName).join(' ') };
}

function parseExercise(stored: StoredExercise): Exercise {
  if (stored.topic && !TOPICS.includes(stored.topic)) throw new InputError('it names a habit that the guide lacks');
  const puzzle = parsePuzzle(stored.puzzle);
  const { actions } = parseRecord(`${formatRecord({ start: puzzle.position, actions: [] })} ${stored.actions}`);
  return { ...stored, puzzle, actions };
}

export function formatBookmarks({ guide, puzzle, ...rest }: Bookmarks): string {
  const exercises = { guide: guide && formatExercise(guide), puzzle: puzzle && formatExercise(puzzle) };
  return JSON.stringify({ version: VERSION, ...rest, ...exercises });
}

export function parseBookmarks(text: string): Bookmarks {
  const { version, guide, puzzle, ...rest } = JSON.parse(text);
  requireVersion('it', version, VERSION);
  requireInteger("the lesson's step", rest.lesson?.step, 0, LESSON.length - 1);
  const rated = parseList('rated', rest.rated, String);
  return { ...rest, rated, guide: guide && parseExercise(guide), puzzle: puzzle && parseExercise(puzzle) };
}
