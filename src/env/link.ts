// What a link of the play page says about the board. Who sits where is the page's own business.
import { InputError, quote, requireInteger } from '../base/errors.ts';
import { formatPosition, parseAction } from './notation.ts';
import { emptyPosition, NONE, type Position, type Seat } from './position.ts';
import { formatRecord, type GameRecord, parseRecord } from './record.ts';
import { parseRules, type Rules } from './rules.ts';

/** Version 2 adds names, forfeits, the mark of practice, and set-ups. */
const LINK_VERSIONS = ['1', '2'];
const FIELDS = 'v rules setup start moves shown first second forfeit cause practice computer opponent'.split(' ');

export function compact(position: Position): string {
  return formatPosition(position).replace(/[/ ]/g, '');
}

/** The part after "#", if the text is a link, with or without its address. */
export function linkIn(text: string): string | undefined {
  return /^["'<]?(?:[^\s#]*#)?(v=\d+&[^\s"'<>,;]*)["'>,;\s]*$/.exec(text.trim())?.[1];
}

/** The fields after "#", of a version that can be read. */
export class LinkFields extends URLSearchParams {
  readonly rules: Rules;

  constructor(link: string) {
    super(link);
    const version = this.required('v');
    if (!LINK_VERSIONS.includes(version)) throw new InputError(`its version, ${quote(version)}, is unknown here`);
    this.rules = parseRules(this.required('rules'));
  }

  required(name: string): string {
    const value = this.get(name);
    if (!value) throw new InputError(`it is cut short or mangled, as it has no "${name}"`);
    return value;
  }

  seat(name: string): Seat {
    return requireInteger(`"${name}"`, Number(this.required(name)), 0, 1) as Seat;
  }

  /** The position that is being set up, if that is what the link carries. It may be impossible. */
  draft(): Position | undefined {
    if (!this.has('setup')) return undefined;
    const marks = this.required('setup');
    if (!/^[0-9a-f.]{16}[0-9a-f-]$/i.test(marks) || /([0-9a-f]).*\1/i.test(marks)) {
      throw new InputError(`it is cut short or mangled, as ${quote(marks)} is no set-up`);
    }
    const pieces = [...marks].map((mark) => ('.-'.includes(mark) ? NONE : parseAction(mark)));
    return { rules: this.rules, cells: pieces.slice(0, 16), hand: pieces[16] };
  }

  /** The game, with how many of its actions are on the board. A set-up is a game that has not begun. */
  game(): GameRecord & { readonly shown: number } {
    const draft = this.draft();
    // The opponent comes last, so a link that was cut short lacks it.
    if (!draft) this.required('opponent');
    const unknown = [...this.keys()].find((name) => !FIELDS.includes(name));
    if (unknown !== undefined) throw new InputError(`it is mangled, as it has the unknown field ${quote(unknown)}`);
    const start = draft ? compact(draft) : (this.get('start') ?? compact(emptyPosition()));
    const played = parseRecord(`v1 ${this.rules} ${start} | ${(this.get('moves') ?? '').replaceAll('-', ' ')}`);
    const [first, second] = [this.get('first'), this.get('second')];
    const names = first !== null && second !== null && { names: [first, second] as const };
    const forfeit = this.has('forfeit') && { forfeit: { seat: this.seat('forfeit'), cause: this.get('cause') ?? '' } };
    const record = parseRecord(formatRecord({ ...played, ...names, ...forfeit }));
    const length = record.actions.length;
    const shown = this.has('shown') ? requireInteger('"shown"', Number(this.required('shown')), 0, length) : length;
    return { ...record, shown };
  }
}
