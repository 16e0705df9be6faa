import { InputError, requireVersion, unlessRefused } from '../../base/errors.ts';
import { formatPosition } from '../../env/notation.ts';
import { emptyPosition } from '../../env/position.ts';
import { RULE_SETS } from '../../env/rules.ts';
import { continues, type Game, hasPersonActed } from '../../play/game.ts';
import { NETWORK_LEVEL, PERSON } from '../../play/levels.ts';
import { formatProgress, NO_PROGRESS, type PlayerProgress, parseProgress } from '../../play/progress.ts';
import type { Settings, Site } from '../../play/site.ts';
import { type Bookmarks, formatBookmarks, NO_BOOKMARKS, parseBookmarks } from './bookmarks.ts';
import { formatLink, type Linked, parseLink } from './link.ts';
import { readStorage, Stored } from './stored.ts';

export interface Aids {
  readonly hints: boolean;
  readonly threats: boolean;
}

/** A game or a set-up, and when it last changed. Version 2 kept no dates. */
interface Entry {
  readonly link: string;
  readonly date?: string;
}

export interface Kept extends Entry {
  readonly linked: Linked;
}

interface Remembered extends Aids {
  readonly settings: Partial<Settings>;
  /** The last request of a command line that was obeyed. */
  readonly request?: string;
  /** The link of the game that a later visit opens. */
  readonly current?: string;
  /** The latest first. Sites that share an address may not all be able to open each. */
  readonly kept: readonly Entry[];
}

const VERSION = 3;
const MOST_KEPT = 200;

function formatRemembered(remembered: Remembered): string {
  return JSON.stringify({ version: VERSION, ...remembered });
}

function parseRemembered(text: string): Remembered {
  const { version, ...remembered } = JSON.parse(text);
  requireVersion('it', version, 2, VERSION);
  if (!Array.isArray(remembered.kept) || !remembered.settings) throw new InputError('it is damaged');
  return version === 2 ? { ...remembered, kept: remembered.kept.map((link: string) => ({ link })) } : remembered;
}

export function settingsOfGame({ start, computer }: Game): Partial<Settings> {
  return { rules: start.rules, opponent: computer?.opponent ?? PERSON, ...(computer && { computer: computer.seat }) };
}

/** Whether `settings` has every one of `wanted`. */
export function hasSettings(settings: Partial<Settings>, wanted: Partial<Settings>): boolean {
  return Object.entries(wanted).every(([key, value]) => settings[key as keyof Settings] === value);
}

/** Whether it is the empty board with no action of a person's, so that replacing it loses nothing. */
export function isUntouched(linked: Linked): boolean {
  const start = 'draft' in linked ? linked.draft : linked.start;
  return formatPosition(start) === formatPosition(emptyPosition()) && ('draft' in linked || !hasPersonActed(linked));
}

/** Whether `linked` is `earlier`, or a game played on from it. */
function supersedes(linked: Linked, earlier: Linked): boolean {
  return 'draft' in linked || 'draft' in earlier
    ? formatLink(linked) === formatLink(earlier)
    : continues(linked, earlier);
}

/** A game is the same at whichever move it is shown. */
export function isSame(one: Linked, other: Linked): boolean {
  return supersedes(one, other) && supersedes(other, one);
}

/** What this browser remembers for a site: the settings, every game and set-up, and the person's progress. */
export class Memory {
  readonly progress: Stored<PlayerProgress>;
  readonly #bookmarks: Stored<Bookmarks>;
  readonly #stored: Stored<Remembered>;
  readonly #site: Site;
  readonly #opened = new Map<string, Linked | undefined>();

  constructor(site: Site, warn: (message: string) => void) {
    this.#site = site;
    const key = `quarto-zero ${location.pathname.replace(/index\.html$/, '')}`;
    this.#stored = new Stored(key, this.#fromVersion1(key), parseRemembered, formatRemembered, warn);
    this.progress = new Stored(`${key} progress`, NO_PROGRESS, parseProgress, formatProgress, warn);
    this.#bookmarks = new Stored(`${key} bookmarks`, NO_BOOKMARKS, parseBookmarks, formatBookmarks, warn);
  }

  /** The remembered settings, with a default in place of any that this site does not offer. */
  get settings(): Settings {
    const [{ opponents, models }, { opponent, computer, rules }] = [this.#site, this.#stored.value.settings];
    const offered = (models.find((model) => model.rules === rules) ?? models[0]).rules;
    const chosen = opponents.find(({ id }) => id === opponent) ?? opponents[0];
    return {
      opponent: opponent === PERSON ? PERSON : chosen.id,
      computer: computer === 0 ? 0 : 1,
      rules: offered,
    };
  }

  get aids(): Aids {
    return this.#stored.value;
  }

  /** The game of the last visit, if this site can still play it. */
  get game(): Game | undefined {
    const linked = this.#open(this.#stored.value.current ?? '');
    return linked && 'draft' in linked ? undefined : linked;
  }

  get kept(): Kept[] {
    return this.#stored.value.kept.flatMap((entry) => {
      const linked = this.#open(entry.link);
      return linked ? [{ ...entry, linked }] : [];
    });
  }

  get bookmarks(): Bookmarks {
    return this.#bookmarks.value;
  }

  mark(change: Partial<Bookmarks>): void {
    this.#bookmarks.change((old) => ({ ...old, ...change }));
  }

  setSettings(change: Partial<Settings>): void {
    this.#stored.change((old) => ({ ...old, settings: { ...old.settings, ...change } }));
  }

  toggle(aid: keyof Aids): void {
    this.#stored.change((old) => ({ ...old, [aid]: !old[aid] }));
  }

  /** Takes over the settings that the command line asked for, and says whether they were new to this browser. */
  obeyRequest(): boolean {
    const { request, opponents } = this.#site;
    if (!request || request.id === this.#stored.value.request) return false;
    // A seat was asked for, and two people have none.
    if (this.settings.opponent === PERSON && request.settings.computer === 0)
      this.setSettings({ opponent: opponents[0].id });
    this.setSettings(request.settings);
    this.#stored.change((old) => ({ ...old, request: request.id }));
    return true;
  }

  isCurrent(game: Game): boolean {
    return this.game !== undefined && formatLink(this.game) === formatLink(game);
  }

  setCurrent(game: Game): void {
    this.#stored.change((old) => ({ ...old, current: formatLink(game) }));
  }

  /** Whether the list has this very game. It has not once another tab has played on in it. */
  holds(game: Game): boolean {
    return this.kept.some(({ linked }) => isSame(linked, game));
  }

  /** The kept game that `game` is, or has since become, shown at the same move. */
  find(game: Game): Game | undefined {
    const later = this.kept.flatMap(({ linked }) => ('draft' in linked || !continues(linked, game) ? [] : [linked]));
    const found = later.find((each) => isSame(each, game)) ?? later[0];
    return found && { ...found, shown: game.shown, ...(game.practice && { practice: true }) };
  }

  /** Adds to the list, in place of `replaced` and of the same game at an earlier move. A mere look changes no date. */
  keep(linked: Linked, replaced: Linked = linked): void {
    const link = formatLink(linked);
    const same = this.kept.find((each) => isSame(each.linked, linked));
    const added = same || isUntouched(linked) ? [] : [{ link, date: new Date().toISOString() }];
    const updated = (entry: Entry): Entry[] => {
      if (entry.link === same?.link) return [{ ...entry, link }];
      const other = this.#open(entry.link);
      return other && (supersedes(linked, other) || supersedes(replaced, other)) ? [] : [entry];
    };
    this.#stored.change((old) => ({ ...old, kept: [...added, ...old.kept.flatMap(updated)].slice(0, MOST_KEPT) }));
  }

  forget({ link, linked }: Kept): void {
    const isCurrent = this.game !== undefined && isSame(this.game, linked);
    this.#stored.change((old) => ({
      ...old,
      current: isCurrent ? undefined : old.current,
      kept: old.kept.filter((entry) => entry.link !== link),
    }));
  }

  #open(link: string): Linked | undefined {
    const parse = (): Linked => parseLink(link, this.#site);
    if (!this.#opened.has(link)) this.#opened.set(link, unlessRefused(parse));
    return this.#opened.get(link);
  }

  /** Version 1 kept one link for each way that a site opened. */
  #fromVersion1(key: string): Remembered {
    const opponents = new Set([NETWORK_LEVEL.id, ...this.#site.opponents.map(({ id }) => id), PERSON]);
    const ruleSets = new Set([this.#site.models[0].rules, ...RULE_SETS]);
    const links = [...ruleSets].flatMap((rules) =>
      [...opponents].flatMap((id) => readStorage(`${key} ${rules} ${id}`) ?? []),
    );
    const kept = links.map((link) => ({ link }));
    const game = this.#open(links[0] ?? '') as Game | undefined;
    return { settings: game ? settingsOfGame(game) : {}, hints: false, threats: false, current: links[0], kept };
  }
}
