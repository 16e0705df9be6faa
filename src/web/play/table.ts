import { actionName, describePiece } from '../../env/notation.ts';
import { ACTIONS, isGive, isOver, NONE, PLACE, winningLines } from '../../env/position.ts';
import { setAttributes } from '../../figures/dom.ts';
import { button, byId, drawPiece, html } from './dom.ts';
import { drawLines, hintMark, labelOf, type Mark, pieceAt, threatMark } from './marks.ts';
import type { TableView } from './view.ts';

/** Redraws only on a change, so that a piece drops in once. */
function showPiece(holder: HTMLElement, piece: number): void {
  if (holder.dataset.piece === String(piece)) return;
  holder.dataset.piece = String(piece);
  holder.replaceChildren(...(piece === NONE ? [] : [drawPiece(piece)]));
}

/** Returns the mark in words. */
function showMark(target: HTMLElement, mark: Mark | undefined): string {
  target.hidden = !mark;
  target.dataset.kind = mark?.kind ?? '';
  // The style sheet shows it, so that a button's own text stays the name that a person says.
  target.dataset.text = mark?.text ?? '';
  return mark?.spoken ?? '';
}

function moveFocus(event: KeyboardEvent): void {
  const grid = event.currentTarget as HTMLElement;
  const columns = getComputedStyle(grid).gridTemplateColumns.split(' ').length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const buttons = [...grid.querySelectorAll('button')];
  buttons[buttons.indexOf(event.target as HTMLButtonElement) + step]?.focus();
}

/** A mouse that only crosses a cell or a piece, on its way to a button, does not point at it. */
const REST_MS = 200;

function onMouseRest(target: HTMLElement, listener: () => void): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  target.addEventListener('pointermove', ({ pointerType }) => {
    clearTimeout(timer);
    if (pointerType === 'mouse') timer = setTimeout(listener, REST_MS);
  });
  target.addEventListener('pointerleave', () => clearTimeout(timer));
}

type ActionButton = Readonly<Record<'button' | 'holder' | 'badge' | 'flag', HTMLElement>>;

/** The board, the pieces still to be given, and the piece in hand: a button for each of the 32 actions. */
export class TableButtons {
  readonly #actions: ActionButton[];
  #usable: readonly number[] = [];

  /** `onPoint` hears of the action that the mouse or the keyboard has come to. */
  constructor(onChoose: (action: number) => void, onPoint: (action: number) => void) {
    this.#actions = Array.from({ length: ACTIONS }, (_, action) => {
      const [holder, badge, flag] = ['holder', 'badge', 'flag'].map((kind) => html('span', { class: kind }));
      const name = html('span', { class: 'name' }, actionName(action));
      const kind = isGive(action) ? 'reserve' : 'cell';
      const made = button({ class: `action ${kind}` }, () => onChoose(action), name, holder, badge, flag);
      onMouseRest(made, () => onPoint(action));
      made.addEventListener('keyup', () => onPoint(action));
      made.addEventListener('focus', () => this.#setTabStops());
      return { holder, badge, flag, button: made };
    });
    const buttons = this.#actions.map((each) => each.button);
    byId('pieces').append(...buttons.slice(0, PLACE));
    byId('board').append(...buttons.slice(PLACE));
    for (const grid of ['pieces', 'board']) byId(grid).addEventListener('keydown', moveFocus);
  }

  get hasKeyboard(): boolean {
    return this.#actions.some((each) => each.button.matches(':focus-visible'));
  }

  show(view: TableView): void {
    const { position, usable, lastPlacement, asked } = view;
    const lines = winningLines(position);
    this.#actions.forEach(({ button, holder, badge, flag }, action) => {
      const wins = lines.some((line) => line.cells.includes(action - PLACE));
      const marks = showMark(flag, threatMark(view, action)) + showMark(badge, hintMark(view, action));
      const label = labelOf(position, action) + (wins ? ', in the winning line' : '') + marks;
      // The cell that the coach speaks of shows the piece in hand, faintly.
      showPiece(holder, action === asked && !isGive(action) ? position.hand : pieceAt(position, action));
      setAttributes(button, { 'aria-disabled': String(!usable.includes(action)), 'aria-label': label, title: label });
      button.classList.toggle('last', action === lastPlacement);
      button.classList.toggle('wins', wins);
      button.classList.toggle('asked', action === asked);
    });
    showPiece(byId('hand'), position.hand);
    const held = position.hand === NONE ? 'nothing' : describePiece(position.hand);
    byId('hand').setAttribute('aria-label', `In hand: ${held}`);
    byId('squares-note').hidden = position.rules !== 'advanced';
    byId('lines').replaceChildren(...drawLines(view));
    const [gives, places] = [usable.some(isGive), !usable.every(isGive)];
    byId('table').dataset.step = gives === places ? 'none' : gives ? 'give' : 'place';
    byId('board').classList.toggle('won', lines.length > 0);
    // A narrow window hides the pieces once the game is over.
    this.#followWithFocus(usable, isOver(position) ? lastPlacement : undefined);
    this.#setTabStops();
  }

  focus(): void {
    this.#actions[this.#usable[0] ?? PLACE].button.focus({ preventScroll: true });
  }

  /** The board is one stop of the Tab key, and the pieces are another. */
  #setTabStops(): void {
    const focused = this.#actions.findIndex((each) => each.button === document.activeElement);
    const stops = [0, PLACE].map(
      (first) => [focused, ...this.#usable].find((action) => action >= first && action < first + PLACE) ?? first,
    );
    for (const [action, { button }] of this.#actions.entries()) button.tabIndex = stops.includes(action) ? 0 : -1;
  }

  /** The keyboard goes from the board to the pieces and back, as the turn does. */
  #followWithFocus(usable: readonly number[], ending?: number): void {
    const changed = usable.join() !== this.#usable.join();
    this.#usable = usable;
    const focused = this.#actions.findIndex((each) => each.button.matches(':focus-visible'));
    if (focused < 0 || usable.includes(focused)) return;
    if (ending !== undefined && isGive(focused)) this.#actions[ending].button.focus();
    else if (changed) this.#actions[usable[0]]?.button.focus();
  }
}
