import { domOf } from '../../figures/dom.ts';
import { pieceShapes } from '../../figures/piece.ts';

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: readonly (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, onClick: () => void, ...children: readonly (Node | string)[]): HTMLElement {
  const made = element('button', className, ...children);
  made.type = 'button';
  made.addEventListener('click', onClick);
  return made;
}

const dom = domOf(document);
export const { svg } = dom;

export function drawPiece(piece: number): SVGElement {
  return svg('svg', { class: 'piece', viewBox: '0 0 60 80', 'aria-hidden': 'true' }, pieceShapes(dom, piece));
}

/** Leaves equal text alone, so that a screen reader does not repeat a live region. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Unlike `disabled`, this keeps the focus on the button, and lets a screen reader read it. */
export function setEnabled(target: HTMLElement, enabled: boolean): void {
  target.setAttribute('aria-disabled', String(!enabled));
}

/** Replaces a list's items, and says whether they differed. The keyboard keeps its place among the buttons. */
export function refill(list: HTMLElement, items: readonly Node[]): boolean {
  const old = list.childNodes;
  if (items.length === old.length && items.every((item, index) => item.isEqualNode(old[index]))) return false;
  const buttons = (): HTMLElement[] => [...list.querySelectorAll('button')];
  const focused = buttons().indexOf(document.activeElement as HTMLElement);
  list.replaceChildren(...items);
  buttons()[focused]?.focus({ preventScroll: true });
  return true;
}

export function onClick(id: string, listener: () => unknown): void {
  byId(id).addEventListener('click', listener);
}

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
