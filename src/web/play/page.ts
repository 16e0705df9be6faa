import { emptyPosition, isGive, isOver, type Position } from '../../env/position.ts';
import { type Game, gameFrom, newGame, seatsFor } from '../../play/game.ts';
import type { Opponent } from '../../play/levels.ts';
import type { Settings, Site } from '../../play/site.ts';
import { byId, setText } from './dom.ts';
import { Jobs } from './jobs.ts';
import { formatLink } from './link.ts';
import { isUntouched, Memory } from './memory.ts';
import { GameMode } from './modes/game.ts';
import type { ModeHost } from './modes/host.ts';
import { SetUpMode } from './modes/setup.ts';
import { notify, showFailure } from './notice.ts';
import { TableButtons } from './table.ts';
import { ToolRow } from './tools.ts';
import { type Mode, PAGE_SECTIONS, type PageView, type Section } from './view.ts';
import { Workers } from './workers.ts';

/** Something beside the table, redrawn with it. */
export type CardRenderer = (view: PageView) => void;

/** Makes the mode in which Learn or Puzzles opens for the first time. */
type Openers = Readonly<Record<Exclude<Section, 'play'>, (page: Page) => Mode>>;

/** Holds the game and the mode. The screen, the address and the workers' work follow from them. */
export class Page implements ModeHost {
  readonly site: Site;
  readonly memory: Memory;
  readonly workers: Workers;
  readonly jobs = new Jobs(() => this.draw());
  readonly cards: CardRenderer[] = [];
  readonly table = new TableButtons(
    (action) => this.#choose(action),
    (action) => this.#view?.hints && this.ask(action),
  );
  /** The game waits here while another mode has the table, and so does an unfinished set-up. */
  playing: GameMode;
  settingUp?: SetUpMode;
  mode: Mode;
  /** The action whose hint is explained. */
  asked?: number;
  readonly #openers: Openers;
  readonly #left: Partial<Record<Section, Mode>> = {};
  readonly #tools = new ToolRow(byId('tools'), () => this.draw());
  #view?: PageView;

  constructor(site: Site, openers: Openers) {
    this.site = site;
    this.#openers = openers;
    this.memory = new Memory(site, notify);
    this.workers = new Workers(site);
    this.playing = new GameMode(this, this.memory.game ?? this.nextGame());
    this.mode = this.playing;
  }

  /** The link to the set-up or the game. */
  get link(): string {
    return this.#view?.link ?? formatLink(this.playing.game);
  }

  /** Gives the table to `mode`, scrolls to it, and moves the focus there. */
  show(mode: Mode, isNewEntry = false): void {
    this.mode = mode;
    this.draw(isNewEntry);
    scrollTo(0, 0);
    if (this.#view?.usable.length === 0 && this.#view.tools.some((tool) => tool.primary)) this.#tools.focus();
    else this.table.focus();
  }

  /** A section opens in the mode in which it was left. */
  modeOf(section: Section): Mode {
    return section === 'play' ? this.playing : (this.#left[section] ?? this.#openers[section](this));
  }

  open(section: Section): void {
    this.show(section === 'play' ? (this.settingUp ?? this.playing) : this.modeOf(section), true);
  }

  /** The game that the settings ask for. */
  nextGame(): Game {
    const { rules, computer } = this.memory.settings;
    return newGame(emptyPosition(rules), seatsFor(this.opponent, computer));
  }

  /** Makes `game` the one that is played and remembered. The last one stays among the kept games. */
  replaceGame(game: Game): void {
    const isShown = this.mode === this.playing;
    this.memory.keep(game);
    this.memory.setCurrent(game);
    this.playing = new GameMode(this, game);
    if (isShown) this.mode = this.playing;
  }

  begin(game: Game): void {
    this.replaceGame(game);
    this.show(this.playing, true);
  }

  beginNext(change: Partial<Settings> = {}): void {
    this.memory.setSettings(change);
    this.begin(this.nextGame());
  }

  beginFrom(position: Position): void {
    this.begin(gameFrom(position, this.opponent));
  }

  /** Settings are for the next game. They apply at once only where nothing is lost by it. */
  changeSettings(change: Partial<Settings>): void {
    this.memory.setSettings(change);
    if (change.rules && this.mode === this.settingUp) this.settingUp.setRules(change.rules);
    if (isUntouched(this.playing.game)) this.replaceGame(this.nextGame());
    this.draw();
  }

  setUp(draft: Position): void {
    this.settingUp = new SetUpMode(this, draft);
    this.show(this.settingUp, true);
  }

  endSetUp(): void {
    this.settingUp = undefined;
    this.show(this.playing);
  }

  ask(action: number): void {
    if (!this.#view?.hints?.explanations.has(action)) return;
    this.asked = action;
    this.draw();
  }

  draw(isNewEntry = false): void {
    const [before, view] = [this.#view, this.mode.view()];
    this.#view = view;
    this.#left[view.section] = this.mode;
    // The menu of rules governs the set-up on the table, so it never shows others.
    if (this.mode === this.settingUp) this.memory.setSettings({ rules: view.position.rules });
    if (!view.hints) this.asked = undefined;
    showFailure(this.jobs.settle());
    writeAddress(this.link, view.section, isNewEntry);
    this.table.show(view);
    this.#tools.show(view.tools);
    showFrame(view);
    setText(byId('credit'), this.#credit(view));
    for (const card of this.cards) card(view);
    // Where an exercise has ended, the keyboard goes on to what comes next.
    const offersMore = (each?: PageView): boolean => each?.tools.some((tool) => tool.primary) ?? false;
    if (view.section !== 'play' && offersMore(view) && !offersMore(before) && this.table.hasKeyboard)
      this.#tools.focus();
  }

  /** The chosen opponent. Two people have none. */
  get opponent(): Opponent | undefined {
    return this.site.opponents.find(({ id }) => id === this.memory.settings.opponent);
  }

  /** The model of the opponent at the table, or else the one that hints consult. */
  #credit({ section, position }: PageView): string {
    const model = this.site.models.find(({ rules }) => rules === position.rules);
    const seated = this.site.opponents.find(({ id }) => id === this.playing.game.computer?.opponent);
    const isZero = section === 'play' && this.mode !== this.settingUp && seated?.spec.kind === 'zero';
    const about = (isZero ? model?.zero : model)?.about;
    return about ? `Model: ${about}.` : '';
  }

  #choose(action: number): void {
    const usable = this.#view?.usable ?? [];
    if (usable.includes(action)) {
      this.asked = undefined;
      this.mode.choose?.(action);
      this.draw();
    } else if (usable.length > 0 && isGive(action) !== isGive(usable[0])) {
      notify(isGive(action) ? 'First place the piece in hand on the board.' : 'First choose a piece to give.');
    }
  }
}

/** The address carries the game or the set-up. Each game, set-up and section gets an entry, so Back returns to the last. */
function writeAddress(link: string, section: Section, isNewEntry: boolean): void {
  if (location.hash === `#${link}` && history.state?.section === section) return;
  try {
    history[isNewEntry ? 'pushState' : 'replaceState']({ section }, '', `#${link}`);
  } catch {
    // Safari refuses after 100 changes in 30 seconds. The next change catches up.
  }
}

function showFrame({ section, status, position, usable, isHalted }: PageView): void {
  document.body.dataset.section = section;
  for (const each of PAGE_SECTIONS) byId(`to-${each}`).setAttribute('aria-current', String(each === section));
  byId('table').classList.toggle('over', isHalted || (usable.length === 0 && isOver(position)));
  setText(byId('previous'), status.previous);
  setText(byId('status'), status.headline);
  setText(byId('detail'), status.detail);
}
