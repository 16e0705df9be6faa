import type { TextTable } from '../../base/format.ts';
import { type LineStyle, legendKey } from '../../figures/curves.ts';
import { byId, domOf } from '../../figures/dom.ts';

export const dom = domOf(document);
const { html, svg } = dom;

/** The names of a sweep's runs have no spaces, so they may break between their words and numbers. */
function heading(name: string): Node {
  return html('th', {}, ...name.split(/(?<=[,=/])|(?<=\.)(?=[a-z])/).flatMap((part) => [part, html('wbr', {})]));
}

/** With `merge`, a value that all columns share is shown once. */
export function showTable(id: string, [header, ...rows]: TextTable, merge = false): void {
  const row = ([name, ...values]: readonly string[]): Node => {
    const shared = merge && new Set(values).size === 1;
    const cells = shared
      ? [html('td', { colspan: values.length }, values[0])]
      : values.map((value, column) => html('td', { 'data-column': header[column + 1] }, value));
    return html('tr', {}, heading(name), ...cells);
  };
  const head = html('thead', {}, html('tr', {}, ...header.map(heading)));
  byId(id).replaceChildren(head, html('tbody', {}, ...rows.map(row)));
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
  const box = html('input', { type: 'checkbox', value: line.name, autocomplete: 'off' });
  const sample = svg('svg', { width: 30, height: 10, viewBox: '0 -5 30 10' }, legendKey(dom, line).sample);
  return html('li', {}, html('label', {}, box, sample, line.name));
}
