import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { drawCosts, drawCrossTable, drawIntervals } from '../../src/figures/comparisons.ts';
import { curveLine, drawCurves, levelLine } from '../../src/figures/curves.ts';
import { domOf } from '../../src/figures/dom.ts';

const dom = domOf(parseHTML('<!doctype html><html></html>').document);
const NAMES = ['0.001', '0.003'].map(
  (rate) => `net:200:checkpoints/sweep/training.learningRate=${rate},network.width=128-seed1/best`,
);
const estimateOf = (name) => ({ name, value: 0, interval: [0, 1], milliseconds: 2 });
const estimates = NAMES.map(estimateOf);
const titles = { title: 'Title', xTitle: 'x', yTitle: 'y' };
const points = [{ x: 1, y: 1, low: 1, high: 1 }];

test.each([
  ['intervals', () => drawIntervals(dom, { ...titles, groups: [{ name: '', estimates }], decimals: 1 })],
  ['costs', () => drawCosts(dom, { ...titles, estimates })],
  ['scores', () => drawCrossTable(dom, NAMES, [[undefined, 1], [0]])],
  [
    'curves',
    () =>
      drawCurves(dom, { ...titles, levels: [], curves: NAMES.map((name, at) => ({ ...curveLine(name, at), points })) }),
  ],
])('a plot of %s shows long names whole, on a background of its own', (_, draw) => {
  const plot = draw();
  for (const name of NAMES) expect(plot.textContent).toContain(name);
  expect(['tagName', 'outerHTML'].map((key) => plot.firstElementChild[key].toLowerCase())).toEqual([
    'rect',
    expect.stringContaining('fill="#fff"'),
  ]);
});

test('the numbers of players who are equally good and fast do not overprint', () => {
  const plot = drawCosts(dom, { ...titles, estimates: Array.from({ length: 12 }, (_, at) => estimateOf(`p${at}`)) });
  const places = [...plot.querySelectorAll('[aria-label=numbers] text')].map((text) =>
    ['x', 'y'].map((axis) => Number(text.getAttribute(axis))),
  );
  expect(places).toHaveLength(12);
  for (const [x, y] of places) {
    expect(places.filter(([otherX, otherY]) => Math.abs(x - otherX) < 16 && Math.abs(y - otherY) < 12)).toHaveLength(1);
  }
});

test('ten baselines differ by their dashes alone, and fifty by dashes and colour', () => {
  const lines = Array.from({ length: 50 }, (_, index) => levelLine('', index));
  expect(new Set(lines.slice(0, 10).map(({ dash }) => dash)).size).toBe(10);
  expect(new Set(lines.map(({ dash, colour }) => dash + colour)).size).toBe(50);
});
