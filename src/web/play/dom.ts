import { type Attributes, byId, type Child, domOf } from '../../figures/dom.ts';
import { pieceShapes } from '../../figures/piece.ts';

const dom = domOf(document);
export const { html, svg } = dom;
export { byId };

export function button(attributes: Attributes, onClick: () => void, ...children: readonly Child[]): HTMLElement {
  return Object.assign(html('button', { type: 'button', ...attributes }, ...children), { onclick: onClick });
}

export function drawPiece(piece: number): SVGElement {
  return svg('svg', { class: 'piece', viewBox: '0 0 60 80', 'aria-hidden': 'true' }, pieceShapes(dom, piece));
}

/** Leaves equal text alone, so that a screen reader does not repeat a live region. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Replaces a list's items, and says whether they differed. The keyboard keeps its place among the buttons. */
export function refill(list: HTMLElement, items: readonly Node[]): boolean {
  const old = list.childNodes;
  if (items.length === old.length && items.every((item, index) => item.isEqualNode(old[index]))) return false;
  const buttons = (): HTMLElement[] => [...list.querySelectorAll('button')];
  const focused = buttons().indexOf(document.activeElement as HTMLElement);
  list.replaceChildren(...items);
  if (focused >= 0) (buttons()[focused] ?? buttons().at(-1))?.focus({ preventScroll: true });
  return true;
}

export function onClick(id: string, listener: () => unknown): void {
  byId(id).addEventListener('click', listener);
}

/** Fills a menu. */
export function offer(
  id: string,
  options: readonly HTMLOptionElement[],
  onChange: (value: string) => void,
): HTMLSelectElement {
  const select = byId<HTMLSelectElement>(id);
  select.append(...options);
  select.addEventListener('change', () => onChange(select.value));
  return select;
}

const DOUBLE_TAP = { milliseconds: 500, pixels: 16 };

/** A tap can scroll or redraw the page. The second half of a double tap is not meant for what has come under the finger. */
export function ignoreStrayTaps(): void {
  let last: { readonly tap: MouseEvent; readonly control: Element | null } | undefined;
  function check(tap: MouseEvent): void {
    // Clicks from the keyboard or a script have no coordinates.
    if (tap.detail === 0) return;
    const control = (tap.target as Element).closest('button, label');
    const isStray =
      last?.control &&
      !last.control.isEqualNode(control) &&
      tap.timeStamp - last.tap.timeStamp < DOUBLE_TAP.milliseconds &&
      Math.hypot(tap.clientX - last.tap.clientX, tap.clientY - last.tap.clientY) < DOUBLE_TAP.pixels;
    last = { tap, control: isStray ? (last?.control ?? null) : control };
    if (!isStray) return;
    tap.stopImmediatePropagation();
    tap.preventDefault();
  }
  addEventListener('click', check, { capture: true });
}
