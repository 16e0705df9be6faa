import { emptyPosition } from '../../../env/position.ts';
import {
  currentPosition,
  type Game,
  gameFrom,
  isComputersTurn,
  showsTheEnd,
  sidesIn,
  withAction,
} from '../../../play/game.ts';
import { type Attempt, describeAttempt, isRight } from '../../../play/mistakes.ts';
import { withMistakeTried, withPuzzleTried } from '../../../play/progress.ts';
import { GOAL_NAMES, type Puzzle, type PuzzleRequest } from '../../../play/puzzles.ts';
import { RULES_OF_THUMB } from '../../../play/rules-of-thumb.ts';
import { gameStatus, gameTable } from '../status.ts';
import type { Scene, Section, Status, Tool, View } from '../view.ts';
import { aidTool, keyOf, stepThrough, withAdvice, withHints, withThreats } from './aids.ts';
import type { Stage } from './stage.ts';

const DEFENCE = { id: 'champion', name: 'Champion', recipe: { kind: 'champion' } } as const;

/** A puzzle that is made on request, or one of the person's own mistakes. */
export type Exercise = PuzzleRequest | Puzzle;

/** One puzzle, played out against best defence. Every action of the person's is judged before play goes on. */
export class PuzzleScene implements Scene {
  readonly #page: Stage;
  readonly #exercise: Exercise;
  readonly #next: () => Exercise;
  #puzzle?: Puzzle;
  #game?: Game;
  /** The game before the action that is being judged, or that was wrong. */
  #before?: Game;
  #wrong?: Attempt;
  #showsAnswer = false;
  /** What the first try came to, once it is over. */
  #score?: string;

  constructor(page: Stage, next: () => Exercise) {
    this.#page = page;
    this.#next = next;
    this.#exercise = next();
    if ('position' in this.#exercise) this.#start(this.#exercise);
  }

  choose(action: number): void {
    this.#before = this.#game;
    this.#game = this.#game && withAction(this.#game, action);
  }

  view(): View {
    const [page, game, wrong] = [this.#page, this.#game, this.#wrong];
    const section: Section = 'topic' in this.#exercise ? 'learn' : 'puzzles';
    if (!game) return { section, ...this.#wantPuzzle(this.#exercise as PuzzleRequest), tools: [] };
    const table = gameTable(game);
    const isStuck = !wrong && this.#wantWork(game);
    const usable = this.#before ? [] : table.usable;
    let view: View = { section, ...table, usable, status: this.#status(game, isStuck), tools: this.#tools(game) };
    if (wrong)
      view = withAdvice(view, { sentences: [describeAttempt(wrong, sidesIn(game, wrong.explanation.position))] });
    if (this.#showsAnswer && usable.length > 0) view = withHints(page, view, game);
    if ('topic' in this.#exercise)
      view = withAdvice(view, { sentences: [RULES_OF_THUMB[this.#exercise.topic].advice] });
    return withThreats(page, view);
  }

  #start(puzzle: Puzzle): void {
    this.#puzzle = puzzle;
    this.#game = gameFrom(puzzle.position, DEFENCE);
  }

  #wantPuzzle(request: PuzzleRequest): Pick<View, 'position' | 'usable' | 'status'> {
    const { failure } = this.#page.jobs.want(
      `puzzle ${JSON.stringify(request)}`,
      (signal) => this.#page.workers.puzzle(request, signal),
      (puzzle) => this.#start(puzzle),
    );
    const headline = failure ? 'No puzzle can be made' : 'Making a puzzle…';
    return { position: emptyPosition(request.rules), usable: [], status: { previous: '', headline, detail: '' } };
  }

  /** Has the person's action judged, or else the defence move. Says whether that has failed. */
  #wantWork(game: Game): boolean {
    const { jobs, workers } = this.#page;
    if (this.#before) {
      const [position, action] = [currentPosition(this.#before), game.actions[this.#before.shown]];
      const judge = (signal: AbortSignal): Promise<Attempt> => workers.judge(position, action, signal);
      return !!jobs.want(`try ${keyOf(position)} ${action}`, judge, (attempt) => this.#judged(game, attempt)).failure;
    }
    if (!isComputersTurn(game)) return false;
    const position = currentPosition(game);
    const move = (signal: AbortSignal): Promise<number> => workers.move(DEFENCE.recipe, position, signal);
    return !!jobs.want(`defend ${keyOf(position)}`, move, (action) => this.#goOn(withAction(game, action))).failure;
  }

  #judged(game: Game, attempt: Attempt): void {
    if (isRight(attempt)) this.#goOn(game);
    else {
      this.#wrong = attempt;
      this.#count(false);
    }
  }

  #goOn(game: Game | undefined): void {
    [this.#game, this.#before, this.#wrong] = [game, undefined, undefined];
    if (game && showsTheEnd(game)) this.#count(true);
  }

  /** Only the first try counts. */
  #count(solved: boolean): void {
    if (this.#score !== undefined) return;
    const [{ progress }, exercise] = [this.#page.memory, this.#exercise];
    const { rating } = progress.value;
    if ('position' in exercise) progress.change((old) => withMistakeTried(old, exercise, solved));
    if ('depth' in exercise) progress.change((old) => withPuzzleTried(old, exercise.depth, solved));
    this.#score = 'depth' in exercise ? `Your rating went from ${rating} to ${progress.value.rating}.` : '';
  }

  #title(): string {
    const exercise = this.#exercise;
    const goal = GOAL_NAMES[this.#puzzle?.goal ?? 'win'];
    if ('topic' in exercise) return `${goal}: ${RULES_OF_THUMB[exercise.topic].title.toLowerCase()}.`;
    return 'depth' in exercise ? `${goal}, depth ${exercise.depth}.` : `${goal}, from a game of yours.`;
  }

  #status(game: Game, isStuck: boolean): Status {
    const [status, title, score] = [gameStatus(game, isStuck), this.#title(), this.#score ?? ''];
    if (this.#wrong)
      return {
        previous: status.previous,
        headline: 'Not right',
        detail: `That throws away the ${this.#puzzle?.goal}. ${score}`,
      };
    if (this.#before)
      return { previous: status.previous, headline: isStuck ? 'Cannot check that' : 'Checking…', detail: title };
    if (showsTheEnd(game))
      return { previous: status.detail, headline: `Solved: ${status.headline.toLowerCase()}`, detail: score };
    const rules = game.start.rules === 'advanced' ? ' 2×2 squares count.' : '';
    return { ...status, detail: game.shown === 0 ? title + rules : `Right so far. ${title}` };
  }

  #tools(game: Game): Tool[] {
    const page = this.#page;
    const isOver = !this.#before && showsTheEnd(game);
    const next: Tool = {
      label: 'Next puzzle',
      primary: isOver,
      use: () => page.show(new PuzzleScene(page, this.#next)),
    };
    if (isOver) return [next];
    if (!this.#wrong) {
      const answer: Tool = { label: 'Answer', pressed: this.#showsAnswer, use: () => this.#toggleAnswer() };
      return [aidTool(page, 'threats', 'Threats'), answer, next];
    }
    const again: Tool = { label: 'Try again', primary: true, use: () => this.#tryAgain() };
    return [again, ...stepThrough(page, this.#wrong.explanation, game), next];
  }

  #toggleAnswer(): void {
    this.#showsAnswer = !this.#showsAnswer;
    this.#count(false);
  }

  #tryAgain(): void {
    this.#goOn(this.#before);
    this.#page.show(this);
  }
}
