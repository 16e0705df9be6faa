import { InputError, located, requireInteger, requireVersion } from '../base/errors.ts';
import { formatPosition, parsePosition, requireUnfinished } from '../env/notation.ts';
import { piecesPlaced } from '../env/position.ts';
import { resultOf } from '../env/record.ts';
import { parseRules, type Rules } from '../env/rules.ts';
import { parseGoal } from '../solver/goal.ts';
import type { Game } from './game.ts';
import { DEPTHS, type Puzzle } from './puzzles.ts';

/** A person's wins, draws and losses. */
export type WinsDrawsLosses = readonly [number, number, number];

/** What a person has done so far. */
export interface PlayerProgress {
  readonly lessonDone: boolean;
  /** By rules and opponent, such as "standard careful". */
  readonly results: Readonly<Record<string, WinsDrawsLosses>>;
  readonly rating: number;
  readonly puzzlesTried: number;
  /** One's own mistakes that are still to be solved, the next one first, and those that have been. */
  readonly due: readonly Puzzle[];
  readonly mastered: readonly Puzzle[];
}

/** Elo's formula, on a scale of our own: a puzzle of depth 1 is rated 800, and each further turn adds 300. */
const RATING = { easiest: 800, perDepth: 300, step: 40 };

export const NO_PROGRESS: PlayerProgress = {
  lessonDone: false,
  results: {},
  rating: RATING.easiest,
  puzzlesTried: 0,
  due: [],
  mastered: [],
};

export function tallyOf({ results }: PlayerProgress, rules: Rules, opponent: string): WinsDrawsLosses {
  return results[`${rules} ${opponent}`] ?? [0, 0, 0];
}

/** Counts a game that has just ended, if it was played against the computer from the empty board and unaided. */
export function withResult(progress: PlayerProgress, game: Game): PlayerProgress {
  const [{ computer, start, practice }, result] = [game, resultOf(game)];
  if (!computer || practice || result === undefined || piecesPlaced(start) > 0) return progress;
  const column = result === 'draw' ? 1 : result === computer.seat ? 2 : 0;
  const [wins, draws, losses] = tallyOf(progress, start.rules, computer.opponent).map(
    (count, index) => count + Number(index === column),
  );
  return {
    ...progress,
    results: { ...progress.results, [`${start.rules} ${computer.opponent}`]: [wins, draws, losses] },
  };
}

/** Moves the rating. A failed puzzle comes back as a mistake of one's own does. */
export function withPuzzleTried(
  progress: PlayerProgress,
  puzzle: Puzzle,
  depth: number,
  solved: boolean,
): PlayerProgress {
  const expected = 1 / (1 + 10 ** ((RATING.easiest + RATING.perDepth * (depth - 1) - progress.rating) / 400));
  const rating = Math.max(0, Math.round(progress.rating + RATING.step * (Number(solved) - expected)));
  return { ...withMistakes(progress, solved ? [] : [puzzle]), rating, puzzlesTried: progress.puzzlesTried + 1 };
}

/** The first waiting mistake other than the one just played, whose answer is still in mind. */
export function nextMistake(due: readonly Puzzle[], last?: Puzzle): Puzzle | undefined {
  return without(due, last ? [last] : [])[0];
}

/** The depth whose rating is nearest to the person's. */
export function fittingDepth({ rating }: PlayerProgress): number {
  return Math.min(DEPTHS.length, Math.max(1, 1 + Math.round((rating - RATING.easiest) / RATING.perDepth)));
}

export function formatPuzzle({ goal, position }: Puzzle): string {
  return `${goal} ${position.rules} ${formatPosition(position)}`;
}

export function parsePuzzle(text: unknown): Puzzle {
  const [goal, rules = '', ...position] = String(text).trim().split(/\s+/);
  return { goal: parseGoal(goal), position: requireUnfinished(parsePosition(position.join(' '), parseRules(rules))) };
}

function without(puzzles: readonly Puzzle[], others: readonly Puzzle[]): Puzzle[] {
  const known = new Set(others.map(formatPuzzle));
  return puzzles.filter((puzzle) => !known.has(formatPuzzle(puzzle)));
}

export function withMistakes(progress: PlayerProgress, puzzles: readonly Puzzle[]): PlayerProgress {
  return { ...progress, due: [...progress.due, ...without(puzzles, [...progress.due, ...progress.mastered])] };
}

/** A mistake that is made again goes to the back of the queue. */
export function withMistakeTried(progress: PlayerProgress, puzzle: Puzzle, solved: boolean): PlayerProgress {
  const [due, mastered] = [without(progress.due, [puzzle]), without(progress.mastered, [puzzle])];
  (solved ? mastered : due).push(puzzle);
  return { ...progress, due, mastered };
}

/** Keeps the higher of each count, not the sum, so that opening an old file, or the same one twice, does no harm. */
export function merged(ours: PlayerProgress, theirs: PlayerProgress): PlayerProgress {
  const higher = Object.entries(theirs.results).map(([key, tally]) => [
    key,
    tally.map((count, column) => Math.max(count, ours.results[key]?.[column] ?? 0)),
  ]);
  const { rating, puzzlesTried } = theirs.puzzlesTried > ours.puzzlesTried ? theirs : ours;
  const mastered = [...ours.mastered, ...without(theirs.mastered, ours.mastered)];
  const lessonDone = ours.lessonDone || theirs.lessonDone;
  const results = { ...ours.results, ...Object.fromEntries(higher) };
  return withMistakes(
    { lessonDone, results, rating, puzzlesTried, due: without(ours.due, mastered), mastered },
    theirs.due,
  );
}

const FORMAT = 'quarto-zero-progress';
const FORMAT_VERSION = 1;

export function formatProgress(progress: PlayerProgress): string {
  const [due, mastered] = [progress.due.map(formatPuzzle), progress.mastered.map(formatPuzzle)];
  return `${JSON.stringify({ format: FORMAT, formatVersion: FORMAT_VERSION, ...progress, due, mastered }, null, 1)}\n`;
}

function parseCount(name: string, value: unknown): number {
  return requireInteger(`"${name}"`, value as number, 0, Number.MAX_SAFE_INTEGER);
}

export function parseList<T>(name: string, value: unknown, parseItem: (item: unknown) => T): T[] {
  if (!Array.isArray(value)) throw new InputError(`"${name}" is not a list`);
  return located(`"${name}"`, () => value.map(parseItem));
}

function parseResults(value: unknown): PlayerProgress['results'] {
  if (typeof value !== 'object' || value === null) throw new InputError('it has no "results"');
  const entries = Object.entries(value).map(([key, tally]) => {
    const counts = parseList(key, tally, (count) => parseCount('a count', count));
    if (counts.length !== 3) throw new InputError(`"${key}" is not a count of wins, draws and losses`);
    return [key, counts];
  });
  return Object.fromEntries(entries);
}

export function parseProgress(text: string): PlayerProgress {
  let stored: Record<string, unknown> | null;
  try {
    stored = JSON.parse(text.trim());
  } catch {
    throw new InputError('it is not a whole file of progress, which is JSON');
  }
  if (stored?.format !== FORMAT) throw new InputError('it is not a file of progress');
  requireVersion('it', stored.formatVersion, FORMAT_VERSION);
  return {
    lessonDone: stored.lessonDone === true,
    results: parseResults(stored.results),
    rating: parseCount('rating', stored.rating),
    puzzlesTried: parseCount('puzzlesTried', stored.puzzlesTried),
    due: parseList('due', stored.due, parsePuzzle),
    mastered: parseList('mastered', stored.mastered, parsePuzzle),
  };
}
