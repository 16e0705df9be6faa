import { InputError, quote } from '../../base/errors.ts';
import { compact, LinkFields } from '../../env/link.ts';
import { actionName } from '../../env/notation.ts';
import { emptyPosition, type Position } from '../../env/position.ts';
import type { GameRecord } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { type Game, hasOwnNames, type Seats, seatsFor } from '../../play/game.ts';
import { PERSON } from '../../play/levels.ts';
import type { Site } from '../../play/site.ts';

/** A position that is being set up. It may be impossible. */
export interface SetUp {
  readonly draft: Position;
}

/** All that a link carries. */
export type Linked = Game | SetUp;

export function requireOffered(site: Site, rules: Rules): void {
  if (site.models.some((model) => model.rules === rules)) return;
  throw new InputError(
    `that game has the ${rules} rules, and this page's model plays the ${site.models[0].rules} ones`,
  );
}

function fieldsOf(game: Game): Record<string, string | number | false | undefined> {
  const { start, actions, shown, names, forfeit, practice, computer } = game;
  return {
    start: compact(start) !== compact(emptyPosition()) && compact(start),
    moves: actions.length > 0 && actions.map(actionName).join('-'),
    shown: shown < actions.length && shown,
    ...(!computer && hasOwnNames(game) && { first: names[0], second: names[1] }),
    forfeit: forfeit?.seat,
    cause: forfeit?.cause,
    practice: practice && 1,
    computer: computer?.seat,
    opponent: computer?.opponent ?? PERSON,
  };
}

/** The part after "#". The opponent comes last, so that a link that was cut short is noticed. */
export function formatLink(linked: Linked): string {
  const fields =
    'draft' in linked
      ? { rules: linked.draft.rules, setup: compact(linked.draft) }
      : { rules: linked.start.rules, ...fieldsOf(linked) };
  const given = Object.entries(fields).filter(([, value]) => value !== false && value !== undefined);
  return new URLSearchParams([['v', '2'], ...given.map(([name, value]) => [name, String(value)])]).toString();
}

function parseSeats(fields: LinkFields, site: Site, names: GameRecord['names']): Seats {
  const id = fields.required('opponent');
  if (id === PERSON) return names ? { names } : seatsFor();
  const opponent = site.opponents.find((each) => each.id === id);
  if (!opponent) throw new InputError(`this page has no opponent ${quote(id)}`);
  return seatsFor(opponent, fields.seat('computer'));
}

export function parseLink(link: string, site: Site): Linked {
  const fields = new LinkFields(link);
  requireOffered(site, fields.rules);
  const draft = fields.draft();
  if (draft) return { draft };
  const game = fields.game();
  return { ...game, ...parseSeats(fields, site, game.names), ...(fields.has('practice') && { practice: true }) };
}
