import { formatRecord, resultOf } from '../../../env/record.ts';
import type { GameMistake } from '../../../play/coach.ts';
import {
  currentPosition,
  cutShort,
  type Game,
  isComputersTurn,
  otherSeat,
  redone,
  showsTheEnd,
  undoesSlip,
  undone,
  withAction,
  YOU,
} from '../../../play/game.ts';
import { LEVELS } from '../../../play/levels.ts';
import type { ExplainedMistake } from '../../../play/mistakes.ts';
import { withMistakes, withResult } from '../../../play/progress.ts';
import { formatLink } from '../link.ts';
import { isUntouched } from '../memory.ts';
import { type Doing, gameStatus, gameTable } from '../status.ts';
import type { Mode, PageView, Tool } from '../view.ts';
import type { ReviewSoFar } from '../workers.ts';
import { aidTool, withHints, withThreats } from './aids.ts';
import type { ModeHost } from './host.ts';
import { lessonMode } from './lesson.ts';
import { markedRetry, markRetry, type Retry, withVerdict } from './retry.ts';

/** One game, from its beginning or its opening to when another takes its place. */
export class GameMode implements Mode {
  readonly #page: ModeHost;
  #game: Game;
  #retry?: Retry;
  /** The record of an unfinished game whose review was asked for. */
  #reviewed?: string;
  #sawHints = false;
  #waits: boolean;

  /** A game that `waits` was opened to be studied, as a record is: the computer moves in it only when asked to. */
  constructor(page: ModeHost, game: Game, waits: boolean = game.practice === true) {
    this.#page = page;
    this.#game = game;
    this.#waits = waits;
    this.#retry = markedRetry(page, game);
  }

  get game(): Game {
    return this.#game;
  }

  choose(action: number): void {
    this.#take(this.#sawHints ? { ...this.#game, practice: true } : this.#game, action);
    // Someone else's game becomes one's own by playing in it.
    this.#page.memory.setCurrent(this.#game);
  }

  goTo(shown: number): void {
    this.#set({ ...this.#game, shown });
  }

  askForReview(): void {
    this.#reviewed = formatRecord(this.#game);
  }

  retry({ index }: GameMistake): void {
    const atMistake = { ...this.#game, shown: index };
    const game = (isComputersTurn(atMistake) && redone(atMistake)) || atMistake;
    this.#retry = { original: this.#game, index: game.shown, begun: false };
    this.#set(game);
  }

  view(): PageView {
    const game = this.#game;
    const moves = isComputersTurn(game) && !this.#isPaused();
    const status = gameStatus(game, moves ? this.#wantMove() : undefined);
    let view: PageView = {
      section: 'play',
      ...gameTable(game),
      status,
      tools: this.#tools(),
      review: this.#wantReview(),
    };
    if (this.#isFirstVisit() && !status.previous)
      view = { ...view, status: { ...status, previous: 'New to Quarto? The lesson takes a minute.' } };
    if (this.#retry) view = withVerdict(this.#page, view, game, this.#retry);
    if (this.#page.memory.aids.hints && !moves && !showsTheEnd(game)) view = withHints(this.#page, view, game);
    // Hints that are still on from the last game can be turned off before this one starts.
    this.#sawHints = view.hints !== undefined || (this.#sawHints && !isUntouched(game));
    return withThreats(this.#page, view);
  }

  /** While a person looks back through the game, the computer waits too. */
  #isPaused(): boolean {
    return this.#waits || this.#game.shown < this.#game.actions.length;
  }

  #playOn(): void {
    this.#waits = false;
    this.#set(cutShort(this.#game));
  }

  #set(game: Game): void {
    const { memory } = this.#page;
    if (memory.isCurrent(this.#game)) memory.setCurrent(game);
    // Looking through a game that another tab has played on does not put the shorter game back in the list.
    if (game.actions !== this.#game.actions) memory.keep(game, undoesSlip(this.#game) ? this.#game : game);
    else if (memory.holds(game)) memory.keep(game);
    if (this.#retry) markRetry(this.#page, game, this.#retry);
    this.#game = game;
  }

  #take(game: Game, action: number): void {
    const { memory } = this.#page;
    // Only the first tab to play on from here plays the game that counts.
    const isFirst = isUntouched(game) || memory.holds(game);
    this.#waits = false;
    this.#retry &&= { ...this.#retry, begun: true };
    this.#set(withAction(isFirst ? game : { ...game, practice: true }, action));
    memory.progress.change((progress) => withResult(progress, this.#game));
  }

  #wantMove(): Doing {
    const { jobs, workers, site } = this.#page;
    const { spec } = site.opponents.find(({ id }) => id === this.#game.computer?.opponent) ?? site.opponents[0];
    const job = jobs.want(
      `move ${formatLink(this.#game)}`,
      (signal) => workers.move(spec, currentPosition(this.#game), signal),
      (action) => this.#take(this.#game, action),
    );
    return job.failure ? 'cannot move' : 'is thinking…';
  }

  #wantReview(): ReviewSoFar | undefined {
    const [game, record] = [this.#game, formatRecord(this.#game)];
    if (this.#reviewed !== record && resultOf(game) === undefined) return undefined;
    const job = this.#page.jobs.want(
      `review ${record}`,
      (signal) => this.#page.workers.review(game, signal),
      ({ mistakes }) => this.#collect(mistakes),
    );
    return job.failure ? undefined : (job.latest ?? { mistakes: [], done: false });
  }

  /** One's own mistakes come back as puzzles. */
  #collect(mistakes: readonly ExplainedMistake[]): void {
    const { memory } = this.#page;
    if (!memory.isCurrent(this.#game)) return;
    const puzzles = mistakes
      .filter(({ seat }) => this.#game.names[seat] === YOU)
      .map(({ taken, before }) => ({ position: taken.position, goal: before === 'W' ? 'win' : 'draw' }) as const);
    memory.progress.change((progress) => withMistakes(progress, puzzles));
  }

  #isFirstVisit(): boolean {
    const { memory } = this.#page;
    return isUntouched(this.#game) && memory.kept.length === 0 && !memory.progress.value.lessonDone;
  }

  #tools(): Tool[] {
    const [page, game] = [this.#page, this.#game];
    const aids = [aidTool(page, 'hints', 'Hints'), aidTool(page, 'threats', 'Threats')];
    if (this.#isFirstVisit())
      return [
        {
          label: 'Take the lesson',
          primary: true,
          use: () => page.show(lessonMode(page, page.memory.bookmarks.lesson.step), true),
        },
        ...aids,
      ];
    const [earlier, later] = [undone(game), redone(game)];
    const steps: Tool[] = [
      { label: 'Undo', use: earlier && (() => this.#set(earlier)) },
      { label: 'Redo', use: later && (() => this.#set(later)) },
    ];
    const onward: Tool =
      isComputersTurn(game) && this.#isPaused()
        ? { label: 'Play on', primary: true, use: () => this.#playOn() }
        : { label: 'New game', use: () => page.beginNext() };
    const climb = showsTheEnd(game) ? this.#nextLevel() : undefined;
    return climb ? [...steps, onward, climb] : [...steps, ...aids, onward];
  }

  #nextLevel(): Tool | undefined {
    const { computer } = this.#game;
    const rung = LEVELS.findIndex(({ id }) => id === computer?.opponent);
    const next = computer && rung >= 0 && resultOf(this.#game) === otherSeat(computer.seat) && LEVELS[rung + 1];
    if (!next) return undefined;
    return { label: `Play ${next.name}`, primary: true, use: () => this.#page.beginNext({ opponent: next.id }) };
  }
}
