// Plots that set players beside each other. Every mark has its name next to it, so none relies on its colour.
import { cell, dot, frame, ruleX, ruleY, text } from '@observablehq/plot';
import type { Dom } from './dom.ts';
import { COLOURS, drawFrame, GREY, LINE_HEIGHT, shortened, widthOf } from './frame.ts';

export interface Estimate {
  readonly name: string;
  /** Drawn hollow and grey. */
  readonly isBaseline?: boolean;
  readonly value: number;
  readonly interval: readonly [number, number];
}

const PLOT_WIDTH = 400;
const ROW_HEIGHT = 18;

const colourOf = ({ isBaseline }: Estimate): string => (isBaseline ? GREY : COLOURS[0]);
const DOT = { r: 3.5, stroke: colourOf, fill: (each: Estimate): string => (each.isBaseline ? 'none' : COLOURS[0]) };

export interface IntervalPlot {
  readonly title: string;
  readonly xTitle: string;
  /** Each has the same estimates, in the same order. */
  readonly groups: readonly { readonly name: string; readonly estimates: readonly Estimate[] }[];
  readonly range?: readonly [number, number];
  readonly decimals: number;
}

/** A row for each estimate of each group, with its value and its interval. */
export function drawIntervals(dom: Dom, { title, xTitle, groups, range, decimals }: IntervalPlot): SVGElement {
  const names = groups[0].estimates.map(({ name }) => name);
  const rows = groups.flatMap(({ estimates }, group) => estimates.map((each, place) => ({ ...each, group, place })));
  const [marginLeft, marginRight] = [widthOf(names) + 40, 50];
  const headed = groups.some(({ name }) => name !== '') ? LINE_HEIGHT + 6 : 0;
  const band = names.length * ROW_HEIGHT + headed;
  // Rounding first keeps the minus sign off a value that becomes zero.
  const format = (value: number): string => Number(value.toFixed(decimals)).toFixed(decimals);
  const at = { y: 'place', fy: 'group' };
  return drawFrame(dom, {
    title,
    width: marginLeft + PLOT_WIDTH,
    height: groups.length * band + 50,
    marginLeft,
    marginRight,
    x: { label: xTitle, domain: range, zero: true, nice: true, grid: true, inset: 6 },
    y: { type: 'point', label: 'player', insetTop: headed, tickFormat: (place: number) => shortened(names[place]) },
    fy: { axis: null, padding: 0 },
    marks: [
      frame({ stroke: GREY, strokeOpacity: 0.5 }),
      text(groups, {
        fy: (_, group) => group,
        text: 'name',
        frameAnchor: 'top-left',
        dx: 6,
        dy: 5,
        fontWeight: 'bold',
      }),
      ruleY(rows, { ...at, x1: ({ interval }) => interval[0], x2: ({ interval }) => interval[1], stroke: colourOf }),
      dot(rows, { ...at, ...DOT, x: 'value' }),
      text(rows, { ...at, text: ({ value }) => format(value), frameAnchor: 'right', dx: marginRight - 4 }),
    ],
  });
}

export interface CostPlot {
  readonly title: string;
  readonly yTitle: string;
  readonly estimates: readonly (Estimate & { readonly milliseconds: number })[];
}

/** The points have numbers, since names would run into each other. */
export function drawCosts(dom: Dom, { title, yTitle, estimates }: CostPlot): SVGElement {
  const powers = estimates.map(({ milliseconds }) => Math.log10(Math.max(milliseconds, 0.001)));
  const x = powers.map((power) => 10 ** power);
  const [least, most] = [Math.floor(Math.min(...powers)), Math.floor(Math.max(...powers)) + 1];
  const ticks = Array.from({ length: most - least + 1 }, (_, step) => Number(`1e${least + step}`));
  const number = (place: number): SVGElement => dom.svg('text', { x: 28, y: 4, 'text-anchor': 'end' }, `${place + 1}:`);
  return drawFrame(dom, {
    title,
    width: 520,
    height: 320,
    marginLeft: 50,
    marginTop: 16,
    x: {
      label: 'milliseconds a move',
      type: 'log',
      domain: [10 ** least, 10 ** most],
      ticks,
      tickFormat: String,
      grid: true,
    },
    y: { label: yTitle, zero: true, nice: true, grid: true },
    keys: estimates.map(({ name }, place) => ({ name, sample: number(place) })),
    marks: [
      ruleX(estimates, { x, y1: ({ interval }) => interval[0], y2: ({ interval }) => interval[1], stroke: colourOf }),
      dot(estimates, { ...DOT, x, y: 'value' }),
      text(estimates, { x, y: 'value', text: (_, place) => String(place + 1), textAnchor: 'start', dx: 6, dy: -6 }),
    ],
  });
}

/** `scores[row][column]` is from 0 to 1, and missing where the two did not meet. */
export function drawCrossTable(
  dom: Dom,
  names: readonly string[],
  scores: readonly (readonly (number | undefined)[])[],
): SVGElement {
  const cells = scores.flatMap((line, y) => line.flatMap((score, x) => (score === undefined ? [] : [{ x, y, score }])));
  const [places, marginLeft] = [[...names.keys()], widthOf(names) + 56];
  return drawFrame(dom, {
    title: 'The score of each row against each column',
    width: marginLeft + Math.max(42 * names.length, 200) + 20,
    height: 26 * names.length + 50,
    marginLeft,
    x: { label: 'opponent', domain: places, tickFormat: (place: number) => String(place + 1) },
    y: { label: 'player', domain: places, tickFormat: (place: number) => `${shortened(names[place])}  ${place + 1}` },
    color: { type: 'linear', domain: [0, 1], range: ['#f4f8fb', '#003f63'] },
    marks: [
      cell(cells, { x: 'x', y: 'y', fill: 'score' }),
      ...[false, true].map((isDark) =>
        text(
          cells.filter(({ score }) => score > 0.55 === isDark),
          { x: 'x', y: 'y', text: ({ score }) => score.toFixed(2), fill: isDark ? '#fff' : '#000' },
        ),
      ),
    ],
  });
}
