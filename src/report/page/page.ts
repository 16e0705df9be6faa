import { distinctLines, drawCurves, type LineStyle } from '../../figures/curves.ts';
import { byId } from '../../figures/dom.ts';
import { figure } from '../../figures/figure.ts';
import type { ReportData, ReportedRun } from '../data.ts';
import type { XAxis } from './curves.ts';
import { dom, fitTables, legendEntry, showTable } from './dom.ts';
import { groupSeeds } from './groups.ts';
import { type Panel, panelsOf } from './panels.ts';
import { configTable, runSummaries } from './tables.ts';
import { putInAddress, type ReportView, viewInAddress } from './view.ts';

/** With more runs, the grounds of their verdicts would push all else off the screen. */
const VERDICTS_IN_FULL = 3;
const RELOAD_SECONDS = 10;

const { html } = dom;
const data: ReportData = JSON.parse(byId('data').textContent ?? '');
const { runs } = data;
const seedGroups = groupSeeds(runs);
const axisChoice = byId<HTMLSelectElement>('axis');
const groupChoice = byId<HTMLInputElement>('grouped');
let view = viewInAddress();

function showLegend(legend: Element, panels: readonly Panel[]): void {
  const lines = distinctLines([...panels.flatMap(({ curves }) => curves), ...panels.flatMap(({ levels }) => levels)]);
  const focused = legend.querySelector<HTMLInputElement>(':focus')?.value;
  legend.replaceChildren(...lines.map(legendEntry));
  for (const box of legend.querySelectorAll('input')) {
    box.checked = !view.hidden.includes(box.value);
    if (box.value === focused) box.focus({ preventScroll: true });
  }
}

function showPanel(figures: Element, { curves, levels, ...plot }: Panel): void {
  const inMinutes = view.axis === 'seconds' && runs.some(({ rows }) => (rows.at(-1)?.seconds ?? 0) > 180);
  const isShown = ({ name }: LineStyle): boolean => !view.hidden.includes(name);
  const scaled = curves.filter(isShown).map((curve) => ({
    ...curve,
    points: curve.points.map((point) => (inMinutes ? { ...point, x: point.x / 60 } : point)),
  }));
  const xTitle = inMinutes ? 'minutes' : view.axis;
  const drawing = drawCurves(dom, { ...plot, xTitle, curves: scaled, levels: levels.filter(isShown) });
  figures.append(figure(dom, drawing, plot.title));
}

function showView(): void {
  const { scrollY } = window;
  axisChoice.value = view.axis;
  groupChoice.checked = view.grouped;
  const groups = view.grouped ? seedGroups : runs.map((run) => ({ name: run.name, runs: [run] }));
  for (const [id, panels] of Object.entries(panelsOf(data, groups, view.axis))) {
    if (!byId(id).querySelector('.legend'))
      byId(id).append(html('ul', { class: 'legend' }), html('div', { class: 'figures' }));
    const [legend, figures] = byId(id).querySelectorAll('.legend, .figures');
    byId(id).hidden = panels.length === 0;
    showLegend(legend, panels);
    figures.replaceChildren();
    for (const panel of panels) showPanel(figures, panel);
  }
  // The page was shorter while a section was empty.
  window.scrollTo({ top: scrollY });
}

function chosenView(control: HTMLInputElement): ReportView {
  if (!control.closest('.legend')) return { ...view, axis: axisChoice.value as XAxis, grouped: groupChoice.checked };
  const others = view.hidden.filter((name) => name !== control.value);
  return { ...view, hidden: control.checked ? others : [...others, control.value] };
}

function verdictLine({ name, verdict: { headline, grounds } }: ReportedRun): Node {
  if (runs.length === 1) return html('p', {}, html('strong', {}, `${headline}:`), ` ${grounds}`);
  const summary = html('summary', {}, `${name}: `, html('strong', {}, headline));
  const open = runs.length <= VERDICTS_IN_FULL ? '' : undefined;
  return html('details', { open }, summary, html('p', {}, grounds[0].toUpperCase() + grounds.slice(1)));
}

const title = runs.length === 1 ? `Training run ${runs[0].name}` : `${runs.length} training runs`;
const differences = configTable(runs, 'differences');
document.title = title;
byId('title').textContent = title;
byId('verdicts').append(...runs.map(verdictLine));
byId('waiting').hidden = runs.some(({ rows }) => rows.length > 0);
byId('controls').hidden = !byId('waiting').hidden;
byId('seeds').hidden = seedGroups.length === runs.length;
byId('methods').hidden = new Set(runs.map(({ method }) => method)).size === 1;
byId('comparison').hidden = differences.length === 1;
byId<HTMLDetailsElement>('whole').open = runs.length === 1;
showTable('summary', runSummaries(runs));
showTable('differences', differences);
showTable('config', configTable(runs, 'all'), true);
fitTables();
showView();
if (Date.now() < (data.reloadsUntil ?? 0)) {
  byId('going').hidden = false;
  setTimeout(() => location.reload(), 1000 * RELOAD_SECONDS);
}

document.addEventListener('change', ({ target }) => {
  view = chosenView(target as HTMLInputElement);
  putInAddress(view);
  showView();
});
window.addEventListener('hashchange', () => {
  view = viewInAddress();
  showView();
});
window.addEventListener('resize', fitTables);
byId('whole').addEventListener('toggle', fitTables);
