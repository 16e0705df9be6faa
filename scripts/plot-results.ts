// Draws the plots of docs/results.md from the logs in docs/results: npm run docs:plots (needs Chromium, as the tests do).
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Chart, ChartConfiguration } from 'chart.js';
import { chromium } from 'playwright-core';
import { PHASES } from '../src/env/suite.ts';
import { mean } from '../src/eval/statistics.ts';
import { readCsv } from '../src/node/csv.ts';
import { packagePath } from '../src/node/package.ts';
import { type MetricsRow, type RunLog, readRunLog } from '../src/store/run-log.ts';
import { startRows } from '../src/store/start-rows.ts';
import { findProgram } from '../test/support/needs.ts';

type Plot = ChartConfiguration<'scatter'>;
type Series = Plot['data']['datasets'][number];

const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7'];
const CHANCE_COLOUR = '#777777';
const results = (name: string): string => packagePath('docs', 'results', name);
const players = readCsv(results('players.csv'));

function series(label: string, colour: string, data: Series['data'], extra: Partial<Series> = {}): Series {
  return {
    label,
    data,
    borderColor: colour,
    backgroundColor: colour,
    showLine: true,
    pointRadius: 0,
    borderWidth: 2,
    ...extra,
  };
}

function plot(title: string, xTitle: string, datasets: Series[], x: object, y: object): Plot {
  const scales = {
    x: { ...x, title: { display: true, text: xTitle } },
    y: { ...y, title: { display: true, text: 'Percent mistakes' } },
  };
  const plugins = { title: { display: true, text: title }, legend: { labels: { boxWidth: 18, boxHeight: 2 } } };
  return { type: 'scatter', data: { datasets }, options: { animation: false, responsive: false, scales, plugins } };
}

interface Axis {
  readonly title: string;
  readonly end: number;
  xOf(row: MetricsRow): number;
}

function rowsOf({ start, rows }: RunLog): MetricsRow[] {
  return [...startRows(start), ...rows];
}

/** A plot for each phase, with a curve for each label and its folder of logs. */
function learningCurves(runs: Readonly<Record<string, string>>, { title, end, xOf }: Axis): Plot[] {
  const [safe] = readCsv(packagePath('data', 'baselines-standard.csv'));
  return PHASES.map((phase) => {
    const point = (row: MetricsRow): { x: number; y: number } => ({
      x: xOf(row),
      y: row[`policy_${phase}`] ?? Number.NaN,
    });
    const curves = Object.entries(runs).map(([label, folder], index) =>
      series(label, COLOURS[index], rowsOf(readRunLog(results(folder))).map(point)),
    );
    const level = [0, end].map((x) => ({ x, y: Number(safe[`mistakes_${phase}`]) }));
    const chance = series('safe', CHANCE_COLOUR, level, { borderDash: [5, 4] });
    return plot(
      `The network alone, ${phase} game`,
      title,
      [...curves, chance],
      { min: 0, max: end },
      { min: 0, max: 65 },
    );
  });
}

function costOfAccuracy(): Plot {
  const families = ['net', 'mcts', 'minimax', 'perfect'].map((family, index) => {
    const points = players
      .filter(({ player }) => player.split(':')[0] === family)
      .map((row) => ({ x: Number(row.ms_per_move), y: mean(PHASES.map((phase) => Number(row[`mistakes_${phase}`]))) }));
    return series(family, COLOURS[index], points, { pointRadius: 5, clip: false });
  });
  return plot('Mistakes against time', 'Milliseconds a move', families, { type: 'logarithmic' }, { min: 0 });
}

const browser = await chromium.launch({
  executablePath: process.env.QUARTO_CHROMIUM ?? findProgram('chromium-headless-shell', 'chromium', 'google-chrome'),
});
const figures = {
  'learning-curve': learningCurves(
    { default: 'default' },
    { title: 'Thousands of games', end: 24, xOf: (row) => row.games / 1000 },
  ),
  classic: learningCurves(
    { pair: 'pair', classic: 'classic' },
    { title: 'Minutes on one core', end: 2, xOf: (row) => row.seconds / 60 },
  ),
  players: [costOfAccuracy()],
};
for (const [name, plots] of Object.entries(figures)) {
  const page = await browser.newPage({ deviceScaleFactor: 1.5 });
  const canvas = `<canvas width="${plots.length > 1 ? 320 : 640}" height="320"></canvas>`;
  await page.setContent(`<main style="display: inline-flex; padding: 8px">${canvas.repeat(plots.length)}</main>`);
  await page.addScriptTag({ path: join(dirname(createRequire(import.meta.url).resolve('chart.js')), 'chart.umd.js') });
  await page.evaluate((json: string): void => {
    const library = window as unknown as { Chart: typeof Chart };
    for (const [index, config] of JSON.parse(json).entries())
      new library.Chart(document.querySelectorAll('canvas')[index], config);
  }, JSON.stringify(plots));
  await page.locator('main').screenshot({ path: packagePath('docs', 'images', `${name}.png`) });
}
await browser.close();
