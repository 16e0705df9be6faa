// A page of results that Node draws, so that its figures are in the file, and show without a script.
import { parseHTML } from 'linkedom';
import type { TextTable } from '../../base/format.ts';
import { type Child, type Dom, domOf } from '../../figures/dom.ts';
import { pageWithFigures } from '../../figures/figure.ts';

export const nodeDom: Dom = domOf(parseHTML('<!doctype html><html></html>').document);
const { html } = nodeDom;

const STYLE = `
h1, h2, p, figcaption, tbody th { overflow-wrap: anywhere; }
tbody th { min-width: 6rem; }
.figures { display: flex; flex-wrap: wrap; align-items: start; gap: 1rem; margin: 1rem 0; }
.figures figcaption { width: 0; min-width: 100%; }
.table { overflow-x: auto; margin: 1rem 0; }
td, thead th + th { text-align: right; }
`;

export function table([header, ...rows]: TextTable): HTMLElement {
  const row = ([name, ...values]: readonly string[], tag: string): HTMLElement =>
    html('tr', {}, html('th', {}, name), ...values.map((value) => html(tag, {}, value)));
  const parts = [html('thead', {}, row(header, 'th')), html('tbody', {}, ...rows.map((each) => row(each, 'td')))];
  return html('div', { class: 'table', tabindex: 0 }, html('table', {}, ...parts));
}

export function figures(...all: readonly Child[]): HTMLElement {
  return html('div', { class: 'figures' }, ...all);
}

/** `command` is how a later run knows the file as its own. */
export function resultPage(command: string, title: string, body: readonly Child[]): string {
  const head = `<meta name="generator" content="quarto-zero ${command}">\n<title>${title}</title>`;
  return pageWithFigures(head, STYLE, html('main', {}, html('h1', {}, title), ...body).outerHTML);
}
