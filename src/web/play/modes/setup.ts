import { formatPosition } from '../../../env/notation.ts';
import { ACTIONS, emptyPosition, isGive, NONE, PLACE, type Position } from '../../../env/position.ts';
import type { Rules } from '../../../env/rules.ts';
import { requireNotOver } from '../../../play/game.ts';
import { formatLink } from '../link.ts';
import { guarded } from '../notice.ts';
import type { Mode, PageView } from '../view.ts';
import type { ModeHost } from './host.ts';

/**
 * Setting up goes through the hand. A piece that is chosen, from the tray or the board, is picked up. An empty cell
 * takes the piece in hand, and so does that piece's own place in the tray. The game may be over in the result.
 */
function edited(draft: Position, action: number): Position {
  if (isGive(action)) {
    const cells = draft.cells.map((piece) => (piece === action ? NONE : piece));
    return { ...draft, cells, hand: action === draft.hand ? NONE : action };
  }
  return { ...draft, cells: draft.cells.with(action - PLACE, draft.hand), hand: draft.cells[action - PLACE] };
}

const EVERY_ACTION: readonly number[] = Array.from({ length: ACTIONS }, (_, action) => action);

/** A position that is being set up. It is kept with the games from its first piece on. */
export class SetUpMode implements Mode {
  readonly #page: ModeHost;
  #draft: Position;
  /** Whether the list's entry for the draft is this mode's to replace. */
  #isOwn = false;

  constructor(page: ModeHost, draft: Position) {
    this.#page = page;
    this.#draft = draft;
  }

  choose(action: number): void {
    this.#edit(edited(this.#draft, action));
  }

  setRules(rules: Rules): void {
    this.#edit({ ...this.#draft, rules });
  }

  /** Refuses a position that cannot be played. */
  position(): Position {
    return requireNotOver(this.#draft);
  }

  view(): PageView {
    const [page, draft] = [this.#page, this.#draft];
    const detail = 'Choose a piece, then its cell. A piece left in hand is the next to be placed.';
    return {
      section: 'play',
      position: draft,
      usable: EVERY_ACTION,
      link: formatLink({ draft }),
      status: { previous: formatPosition(draft), headline: `Set up, ${draft.rules} rules`, detail },
      tools: [
        { label: 'Clear', use: () => page.setUp(emptyPosition(draft.rules)) },
        { label: 'Cancel', use: () => page.endSetUp() },
        { label: 'Play from here', primary: true, use: () => guarded('play that', () => this.#play()) },
      ],
    };
  }

  #play(): void {
    const position = this.position();
    this.#page.endSetUp();
    this.#page.beginFrom(position);
  }

  #edit(draft: Position): void {
    this.#page.memory.keep({ draft }, { draft: this.#isOwn ? this.#draft : draft });
    this.#draft = draft;
    this.#isOwn = true;
  }
}
