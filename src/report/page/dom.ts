import type { TextTable } from '../../base/format.ts';
import { type LineStyle, legendKey } from '../../figures/curves.ts';
import { domOf } from '../../figures/dom.ts';

export const dom = domOf(document);

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings become text nodes, so no name from a log is ever read as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: readonly (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** The names of a sweep's runs have no spaces, so they may break between their words and numbers. */
function heading(name: string): Node {
  return element('th', ...name.split(/(?<=[,=/])|(?<=\.)(?=[a-z])/).flatMap((part) => [part, element('wbr')]));
}

/** With `merge`, a value that all columns share is shown once. */
export function showTable(id: string, [header, ...rows]: TextTable, merge = false): void {
  const row = ([name, ...values]: readonly string[]): Node => {
    const shared = merge && new Set(values).size === 1;
    const cells = (shared ? values.slice(0, 1) : values).map((value, column) => {
      const cell = element('td', value);
      if (shared) cell.colSpan = values.length;
      else cell.dataset.column = header[column + 1];
      return cell;
    });
    return element('tr', heading(name), ...cells);
  };
  const head = element('thead', element('tr', ...header.map(heading)));
  byId(id).replaceChildren(head, element('tbody', ...rows.map(row)));
}

/** A table that is too wide becomes a block for each row, where each value has its column's name. */
export function fitTables(): void {
  for (const table of document.querySelectorAll('table')) {
    table.classList.remove('stacked');
    table.classList.toggle('stacked', table.offsetWidth > byId('title').offsetWidth);
  }
}

/** Its box has the line's name as its value. */
export function legendEntry(line: LineStyle): Node {
  const box = dom.html('input', { type: 'checkbox', value: line.name, autocomplete: 'off' });
  const sample = dom.svg('svg', { width: 30, height: 10, viewBox: '0 -5 30 10' }, legendKey(dom, line).sample);
  return element('li', element('label', box, sample, line.name));
}
