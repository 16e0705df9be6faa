import { InputError, messageOf, requireVersion } from '../../base/errors.ts';
import { formatPosition } from '../../env/notation.ts';
import { emptyPosition } from '../../env/position.ts';
import { RULE_SETS } from '../../env/rules.ts';
import { type Game, hasPersonActed } from '../../play/game.ts';
import { NETWORK_LEVEL, PERSON } from '../../play/levels.ts';
import { formatProgress, NO_PROGRESS, type Progress, parseProgress } from '../../play/progress.ts';
import type { Settings, Site } from '../../play/site.ts';
import { formatLink, type Linked, parseLink } from './link.ts';
import { readStorage, Stored } from './stored.ts';

export interface Aids {
  readonly hints: boolean;
  readonly threats: boolean;
}

interface Remembered extends Aids {
  readonly settings: Partial<Settings>;
  /** The last request of a command line that was obeyed. */
  readonly request?: string;
  /** The link of the game that a later visit opens. */
  readonly current?: string;
  /** Links of games and set-ups, the latest first. Sites that share an address may not all be able to open each. */
  readonly kept: readonly string[];
}

const VERSION = 2;
const MOST_KEPT = 200;

function parseRemembered(text: string): Remembered {
  const { version, ...remembered } = JSON.parse(text);
  requireVersion('it', version, VERSION);
  if (!Array.isArray(remembered.kept) || !remembered.settings) throw new InputError('it is damaged');
  return remembered;
}

export function settingsOf({ start, computer }: Game): Partial<Settings> {
  return { rules: start.rules, opponent: computer?.opponent ?? PERSON, ...(computer && { computer: computer.seat }) };
}

/** Whether nothing would be lost with it. */
export function isUntouched(linked: Linked): boolean {
  const start = 'draft' in linked ? linked.draft : linked.start;
  return formatPosition(start) === formatPosition(emptyPosition()) && ('draft' in linked || !hasPersonActed(linked));
}

/** Whether `game` is `earlier`, or `earlier` played on. */
function continues(game: Game, earlier: Game): boolean {
  const actions = game.actions.slice(0, earlier.actions.length);
  const essence = (each: Game): string => formatLink({ ...each, shown: each.actions.length, practice: false });
  return essence({ ...game, actions }) === essence(earlier);
}

/** What this browser remembers for a site: the settings, every game and set-up, and the person's progress. */
export class Memory {
  readonly progress: Stored<Progress>;
  readonly #stored: Stored<Remembered>;
  readonly #site: Site;
  readonly #opened = new Map<string, Linked | undefined>();

  constructor(site: Site, warn: (message: string) => void) {
    this.#site = site;
    const key = `quarto-zero ${location.pathname.replace(/index\.html$/, '')}`;
    const onUnreadable = (error: unknown): void =>
      warn(`What this browser kept cannot be read, and was set aside: ${messageOf(error)}.`);
    const format = (remembered: Remembered): string => JSON.stringify({ version: VERSION, ...remembered });
    this.#stored = new Stored(key, this.#fromVersion1(key), { parse: parseRemembered, format, onUnreadable });
    this.progress = new Stored(`${key} progress`, NO_PROGRESS, {
      parse: parseProgress,
      format: formatProgress,
      onUnreadable,
    });
  }

  /** Those that this site offers. */
  get settings(): Settings {
    const [{ opponents, models }, { opponent, computer, rules }] = [this.#site, this.#stored.value.settings];
    return {
      opponent: opponent === PERSON ? PERSON : (opponents.find(({ id }) => id === opponent) ?? opponents[0]).id,
      computer: computer === 0 ? 0 : 1,
      rules: (models.find((model) => model.rules === rules) ?? models[0]).rules,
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

  get kept(): Linked[] {
    return this.#stored.value.kept.flatMap((link) => this.#open(link) ?? []);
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

  /** Adds to the list, in place of `replaced` and of the same game at an earlier move. */
  keep(linked: Linked, replaced: Linked = linked): void {
    const gone = [formatLink(linked), formatLink(replaced)];
    const stays = (link: string): boolean => {
      const other = this.#open(link);
      return !gone.includes(link) && (!other || 'draft' in other || 'draft' in linked || !continues(linked, other));
    };
    const added = isUntouched(linked) ? [] : [gone[0]];
    this.#stored.change((old) => ({ ...old, kept: [...added, ...old.kept.filter(stays)].slice(0, MOST_KEPT) }));
  }

  #open(link: string): Linked | undefined {
    if (this.#opened.has(link)) return this.#opened.get(link);
    try {
      this.#opened.set(link, parseLink(link, this.#site));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#opened.set(link, undefined);
    }
    return this.#opened.get(link);
  }

  /** Version 1 kept one link for each way that a site opened. */
  #fromVersion1(key: string): Remembered {
    const opponents = new Set([NETWORK_LEVEL.id, ...this.#site.opponents.map(({ id }) => id), PERSON]);
    const ruleSets = new Set([this.#site.models[0].rules, ...RULE_SETS]);
    const kept = [...ruleSets].flatMap((rules) =>
      [...opponents].flatMap((id) => readStorage(`${key} ${rules} ${id}`) ?? []),
    );
    const game = this.#open(kept[0] ?? '') as Game | undefined;
    return { settings: game ? settingsOf(game) : {}, hints: false, threats: false, current: kept[0], kept };
  }
}
