import { button } from './dom.ts';
import type { Tool } from './view.ts';

/** A row of buttons. One that stays from view to view is the same element, so it keeps the focus. */
export class ToolRow {
  #tools: readonly Tool[] = [];

  constructor(
    private readonly row: HTMLElement,
    private readonly onUsed: () => void,
  ) {}

  show(tools: readonly Tool[]): void {
    this.#tools = tools;
    const hadFocus = this.row.contains(document.activeElement);
    const old = new Map([...this.row.querySelectorAll('button')].map((each) => [each.textContent, each]));
    for (const [label, each] of old) if (!tools.some((tool) => tool.label === label)) each.remove();
    tools.forEach(({ label, use, pressed, primary = false }, index) => {
      const made = old.get(label) ?? button({}, () => this.#use(label), label);
      // Unlike `disabled`, this keeps the focus on the button, and lets a screen reader read it.
      made.setAttribute('aria-disabled', String(!use));
      made.classList.toggle('primary', primary);
      if (pressed !== undefined) made.setAttribute('aria-pressed', String(pressed));
      if (this.row.children[index] !== made) this.row.insertBefore(made, this.row.children[index] ?? null);
    });
    if (hadFocus && !this.row.contains(document.activeElement)) this.focus();
  }

  focus(): void {
    const target = this.row.querySelector<HTMLElement>('.primary') ?? this.row.querySelector('button');
    target?.focus({ preventScroll: true });
  }

  #use(label: string): void {
    this.#tools.find((tool) => tool.label === label)?.use?.();
    this.onUsed();
  }
}
