import { emptyPosition, isGive, isOver, type Position } from '../../env/position.ts';
import { type Game, gameFrom, newGame, seatsFor } from '../../play/game.ts';
import type { Opponent } from '../../play/levels.ts';
import type { Settings, Site } from '../../play/site.ts';
import { writeAddress } from './address.ts';
import { byId, setText } from './dom.ts';
import { Jobs } from './jobs.ts';
import { formatLink } from './link.ts';
import { isUntouched, Memory } from './memory.ts';
import { notify, showFailure } from './notice.ts';
import { GameScene } from './scenes/game.ts';
import { SetUpScene } from './scenes/setup.ts';
import type { Stage } from './scenes/stage.ts';
import { Table } from './table.ts';
import { ToolRow } from './tools.ts';
import { type Scene, SECTIONS, type Section, type View } from './view.ts';
import { Workers } from './workers.ts';

/** Something beside the table, redrawn with it. */
export type Card = (view: View) => void;

/** The scene with which each section but the game's first opens. */
type Openers = Readonly<Record<Exclude<Section, 'play'>, (page: Page) => Scene>>;

/** Holds the game and the scene. The screen, the address and the workers' work follow from them. */
export class Page implements Stage {
  readonly site: Site;
  readonly memory: Memory;
  readonly workers: Workers;
  readonly jobs = new Jobs(() => this.draw());
  readonly cards: Card[] = [];
  readonly table = new Table(
    (action) => this.#choose(action),
    (action) => this.#view?.hints && this.ask(action),
  );
  /** The game waits here while another scene has the table, and so does an unfinished set-up. */
  playing: GameScene;
  settingUp?: SetUpScene;
  scene: Scene;
  /** The action whose hint is explained. */
  asked?: number;
  readonly #openers: Openers;
  readonly #left: Partial<Record<Section, Scene>> = {};
  readonly #tools = new ToolRow(byId('tools'), () => this.draw());
  #view?: View;

  constructor(site: Site, openers: Openers) {
    this.site = site;
    this.#openers = openers;
    this.memory = new Memory(site, notify);
    this.workers = new Workers(site);
    this.playing = new GameScene(this, this.memory.game ?? this.nextGame());
    this.scene = this.playing;
  }

  /** The link to the set-up or the game. */
  get link(): string {
    return this.#view?.link ?? formatLink(this.playing.game);
  }

  /** Gives the table to `scene`, and brings the eye and the keyboard to it. */
  show(scene: Scene, isNewEntry = false): void {
    this.scene = scene;
    this.draw(isNewEntry);
    scrollTo(0, 0);
    if (this.#view?.usable.length === 0 && this.#view.tools.some((tool) => tool.primary)) this.#tools.focus();
    else this.table.focus();
  }

  /** A section is found as it was left. */
  sceneOf(section: Section): Scene {
    return section === 'play' ? this.playing : (this.#left[section] ?? this.#openers[section](this));
  }

  open(section: Section): void {
    this.show(section === 'play' ? (this.settingUp ?? this.playing) : this.sceneOf(section));
  }

  /** The game that the settings ask for. */
  nextGame(): Game {
    const { rules, computer } = this.memory.settings;
    return newGame(emptyPosition(rules), seatsFor(this.#opponent(), computer));
  }

  /** Makes `game` the one that is played and remembered. The last one stays among the kept games. */
  replaceGame(game: Game): void {
    const isShown = this.scene === this.playing;
    this.memory.keep(game);
    this.memory.setCurrent(game);
    this.playing = new GameScene(this, game);
    if (isShown) this.scene = this.playing;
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
    this.begin(gameFrom(position, this.#opponent()));
  }

  /** Settings are for the next game. They apply at once only where nothing is lost by it. */
  changeSettings(change: Partial<Settings>): void {
    this.memory.setSettings(change);
    if (change.rules && this.scene === this.settingUp) this.settingUp.setRules(change.rules);
    if (isUntouched(this.playing.game)) this.replaceGame(this.nextGame());
    this.draw();
  }

  setUp(draft: Position): void {
    this.settingUp = new SetUpScene(this, draft);
    this.show(this.settingUp);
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
    const [before, view] = [this.#view, this.scene.view()];
    this.#view = view;
    this.#left[view.section] = this.scene;
    if (!view.hints) this.asked = undefined;
    showFailure(this.jobs.settle());
    writeAddress(this.link, view.section, isNewEntry);
    this.table.show(view);
    this.#tools.show(view.tools);
    showFrame(view, this.site);
    for (const card of this.cards) card(view);
    // Where an exercise has ended, the keyboard goes on to what comes next.
    const offersMore = (each?: View): boolean => each?.tools.some((tool) => tool.primary) ?? false;
    if (view.section !== 'play' && offersMore(view) && !offersMore(before) && this.table.hasKeyboard)
      this.#tools.focus();
  }

  #opponent(): Opponent | undefined {
    return this.site.opponents.find(({ id }) => id === this.memory.settings.opponent);
  }

  #choose(action: number): void {
    const usable = this.#view?.usable ?? [];
    if (usable.includes(action)) {
      this.asked = undefined;
      this.scene.choose(action);
      this.draw();
    } else if (usable.length > 0 && isGive(action) !== isGive(usable[0])) {
      notify(isGive(action) ? 'First place the piece in hand on the board.' : 'First choose a piece to give.');
    }
  }
}

function showFrame({ section, status, position, usable, isHalted }: View, site: Site): void {
  document.body.dataset.section = section;
  for (const each of SECTIONS) byId(`to-${each}`).setAttribute('aria-current', String(each === section));
  byId('table').classList.toggle('over', isHalted || (usable.length === 0 && isOver(position)));
  setText(byId('previous'), status.previous);
  setText(byId('status'), status.headline);
  setText(byId('detail'), status.detail);
  const model = site.models.find(({ rules }) => rules === position.rules);
  setText(byId('credit'), model ? `Model: ${model.about}.` : '');
}
