import { emptyPosition } from '../../../env/position.ts';
import { describeExplanation } from '../../../play/explanation.ts';
import { currentPosition, type Game, gameFrom, isComputersTurn, showsTheEnd, sidesIn } from '../../../play/game.ts';
import { type Attempt, isRight } from '../../../play/mistakes.ts';
import { formatPuzzle, withMistakeTried, withPuzzleTried } from '../../../play/progress.ts';
import { GOAL_NAMES, type PuzzleRequest } from '../../../play/puzzles.ts';
import { RULES_OF_THUMB } from '../../../play/rules-of-thumb.ts';
import type { Exercise } from '../bookmarks.ts';
import { gameStatus, gameTable } from '../status.ts';
import type { Mode, PageView, Status, Tool } from '../view.ts';
import { aidTool, positionKey, stepThrough, withAdvice, withHints, withThreats } from './aids.ts';
import type { ModeHost } from './host.ts';

const DEFENCE = { id: 'champion', name: 'Champion', spec: { kind: 'champion' } } as const;
const MOST_RATED_KEPT = 20;

function gameIn({ puzzle, actions }: Exercise): Game {
  return { ...gameFrom(puzzle.position, DEFENCE), actions, shown: actions.length };
}

function titleOf({ puzzle, topic, depth }: Exercise): string {
  const goal = GOAL_NAMES[puzzle.goal];
  if (topic) return `${goal}: ${RULES_OF_THUMB[topic].title.toLowerCase()}.`;
  return depth ? `${goal}, depth ${depth}.` : `${goal}, where you went wrong before.`;
}

/** A position of the guide is chosen so that its habit decides the first action. It promises nothing of the others. */
function isPastHabit({ topic, actions, inDoubt }: Exercise): boolean {
  return topic !== undefined && actions.length > (inDoubt ? 1 : 0);
}

function describeProgress(exercise: Exercise): string {
  const { puzzle, topic, actions } = exercise;
  if (!topic) return `Right so far. ${titleOf(exercise)}`;
  const verdict = RULES_OF_THUMB[topic].allows(puzzle.position, actions[0])
    ? 'by the habit'
    : 'though not by the habit';
  return `Your first move was right, ${verdict}. Playing on can take more than the habit.`;
}

/** One puzzle, played out against best defence. Every action of the person's is judged before play goes on. */
export class PuzzleMode implements Mode {
  readonly #page: ModeHost;
  readonly #next: (last: Exercise) => Exercise | PuzzleRequest;
  /** The request, until its puzzle is made. */
  #state: Exercise | PuzzleRequest;
  #wrong?: Attempt;

  constructor(page: ModeHost, first: Exercise | PuzzleRequest, next: (last: Exercise) => Exercise | PuzzleRequest) {
    this.#page = page;
    this.#next = next;
    this.#state = first;
    this.#set(first);
  }

  choose(action: number): void {
    const state = this.#state;
    if ('puzzle' in state) this.#set({ ...state, actions: [...state.actions, action], inDoubt: true });
  }

  view(): PageView {
    const [page, exercise, wrong] = [this.#page, this.#state, this.#wrong];
    const section = this.#isOfGuide() ? 'learn' : 'puzzles';
    if (!('puzzle' in exercise)) return { section, ...this.#wantPuzzle(exercise), tools: [] };
    const game = gameIn(exercise);
    const table = gameTable(game);
    const usable = exercise.inDoubt ? [] : table.usable;
    const status = this.#status(exercise, !wrong && this.#wantWork(exercise));
    let view: PageView = { section, ...table, usable, status, tools: this.#tools(exercise), isHalted: !!wrong };
    if (wrong) {
      const why = describeExplanation(wrong.explanation, sidesIn(game, wrong.explanation.position));
      const habit = exercise.topic && !isPastHabit(exercise) ? [RULES_OF_THUMB[exercise.topic].advice] : [];
      view = withAdvice(view, { sentences: [why, ...habit] });
    }
    if (exercise.showsAnswer && usable.length > 0) view = withHints(page, view, game);
    return withThreats(page, view);
  }

  #isOfGuide(): boolean {
    return 'topic' in this.#state && this.#state.topic !== undefined;
  }

  #set(state: Exercise | PuzzleRequest): void {
    this.#state = state;
    this.#page.memory.mark({ [this.#isOfGuide() ? 'guide' : 'puzzle']: 'puzzle' in state ? state : undefined });
  }

  #wantPuzzle(request: PuzzleRequest): Pick<PageView, 'position' | 'usable' | 'status'> {
    const kind = 'topic' in request ? { topic: request.topic } : { depth: request.depth };
    const { failure } = this.#page.jobs.want(
      `puzzle ${JSON.stringify(request)}`,
      (signal) => this.#page.workers.puzzle(request, signal),
      (puzzle) => this.#set({ puzzle, ...kind, actions: [] }),
    );
    const headline = failure ? 'No puzzle can be made' : 'Making a puzzle…';
    return { position: emptyPosition(request.rules), usable: [], status: { previous: '', headline, detail: '' } };
  }

  /** Has the person's action judged, or else the defence move. Says whether that has failed. */
  #wantWork(exercise: Exercise): boolean {
    const [{ jobs, workers }, game, { actions }] = [this.#page, gameIn(exercise), exercise];
    if (exercise.inDoubt) {
      const [position, action] = [currentPosition({ ...game, shown: game.shown - 1 }), actions[game.shown - 1]];
      const judge = (signal: AbortSignal): Promise<Attempt> => workers.judge(position, action, signal);
      return !!jobs.want(`try ${positionKey(position)} ${action}`, judge, (each) => this.#judged(exercise, each))
        .failure;
    }
    if (!isComputersTurn(game)) return false;
    const position = currentPosition(game);
    const move = (signal: AbortSignal): Promise<number> => workers.move(DEFENCE.spec, position, signal);
    const goOn = (action: number): void => this.#goOn(exercise, [...actions, action]);
    return !!jobs.want(`defend ${positionKey(position)}`, move, goOn).failure;
  }

  #judged(exercise: Exercise, attempt: Attempt): void {
    if (isRight(attempt)) this.#goOn(exercise, exercise.actions);
    else {
      this.#wrong = attempt;
      this.#set(this.#scored(exercise, false));
    }
  }

  #goOn(exercise: Exercise, actions: readonly number[]): void {
    const next = { ...exercise, actions, inDoubt: false };
    this.#wrong = undefined;
    this.#set(showsTheEnd(gameIn(next)) ? this.#scored(next, true) : next);
  }

  /** Only the first try counts. */
  #scored(exercise: Exercise, solved: boolean): Exercise {
    const [{ memory }, { puzzle, depth, topic, score }] = [this.#page, exercise];
    if (score !== undefined || topic) return exercise;
    if (!depth) {
      memory.progress.change((old) => withMistakeTried(old, puzzle, solved));
      return { ...exercise, score: '' };
    }
    const [{ rated }, { rating }] = [memory.bookmarks, memory.progress.value];
    if (rated.includes(formatPuzzle(puzzle))) return { ...exercise, score: 'Your first try was counted already.' };
    memory.mark({ rated: [formatPuzzle(puzzle), ...rated].slice(0, MOST_RATED_KEPT) });
    memory.progress.change((old) => withPuzzleTried(old, puzzle, depth, solved));
    return { ...exercise, score: `Your rating went from ${rating} to ${memory.progress.value.rating}.` };
  }

  #status(exercise: Exercise, isStuck: boolean): Status {
    const [game, title, { puzzle, topic, score = '' }] = [gameIn(exercise), titleOf(exercise), exercise];
    const status = gameStatus(game, isStuck ? 'cannot move' : 'is thinking…');
    if (this.#wrong && isPastHabit(exercise)) {
      const detail = `Your first move was right. This later one throws away the ${puzzle.goal}.`;
      return { ...status, headline: 'A later slip', detail };
    }
    if (this.#wrong) {
      const isByHabit = topic && RULES_OF_THUMB[topic].allows(puzzle.position, exercise.actions[0]);
      const headline = isByHabit ? 'The habit is not enough here' : 'Not right';
      return { ...status, headline, detail: `That throws away the ${puzzle.goal}. ${score}` };
    }
    if (exercise.inDoubt) return { ...status, headline: isStuck ? 'Cannot check that' : 'Checking…', detail: title };
    if (showsTheEnd(game))
      return { previous: status.detail, headline: `Solved: ${status.headline.toLowerCase()}`, detail: score };
    if (game.shown > 0) return { ...status, detail: describeProgress(exercise) };
    return topic ? { ...status, previous: title, detail: RULES_OF_THUMB[topic].advice } : { ...status, detail: title };
  }

  #tools(exercise: Exercise): Tool[] {
    const [page, game, { actions, inDoubt, showsAnswer = false }] = [this.#page, gameIn(exercise), exercise];
    const isOver = !inDoubt && showsTheEnd(game);
    const next: Tool = {
      label: 'Next puzzle',
      primary: isOver,
      use: () => page.show(new PuzzleMode(page, this.#next(exercise), this.#next)),
    };
    if (isOver) return [next];
    if (!this.#wrong) {
      const toggle = (): void => this.#set(this.#scored({ ...exercise, showsAnswer: !showsAnswer }, false));
      return [aidTool(page, 'threats', 'Threats'), { label: 'Answer', pressed: showsAnswer, use: toggle }, next];
    }
    const tryAgain = (): void => {
      this.#goOn(exercise, actions.slice(0, -1));
      page.show(this);
    };
    return [
      { label: 'Try again', primary: true, use: tryAgain },
      ...stepThrough(page, this.#wrong.explanation, game),
      next,
    ];
  }
}
