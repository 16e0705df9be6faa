// Plots that set players beside each other. Every mark has its name next to it, so none relies on its colour.
import { cell, dot, frame, type RenderFunction, ruleX, ruleY, text } from '@observablehq/plot';
import type { Dom } from './dom.ts';
import { COLOURS, drawFrame, GREY, type LegendKey, LINE_HEIGHT, widthOf, wrapped } from './frame.ts';

export interface Estimate {
  readonly name: string;
  /** Drawn hollow and grey. */
  readonly isBaseline?: boolean;
  readonly value: number;
  readonly interval: readonly [number, number];
}

/** A plot of this width can be read on a phone. */
const WIDTH = 440;
const ROW_HEIGHT = 18;
/** The most letters of a name that fit beside an axis. */
const LONGEST_LABEL = 22;
/** The room that the number of a point takes. */
const [LABEL_WIDTH, LABEL_HEIGHT] = [18, 14];

function numberedKey({ svg }: Dom, name: string, place: number): LegendKey {
  return { name, sample: svg('text', { x: 28, y: 4, 'text-anchor': 'end' }, `${place + 1}:`) };
}

/** A name that is too long for an axis stands there as its number and its end, and whole in the legend. */
function labelsOf(dom: Dom, names: readonly string[], numbersAll = false): { labels: string[]; keys: LegendKey[] } {
  const isLong = (name: string): boolean => name.length > LONGEST_LABEL;
  const labels = names.map((name, place) => {
    if (isLong(name)) return `${place + 1}: …${[...name].slice(5 - LONGEST_LABEL).join('')}`;
    return numbersAll ? `${place + 1}: ${name}` : name;
  });
  return { labels, keys: names.flatMap((name, place) => (isLong(name) ? [numberedKey(dom, name, place)] : [])) };
}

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
  const { labels, keys } = labelsOf(dom, names);
  const rows = groups.flatMap(({ estimates }, group) => estimates.map((each, place) => ({ ...each, group, place })));
  const [marginLeft, marginRight] = [widthOf(labels) + 24, 50];
  // Bold letters are wider.
  const headings = groups.map(({ name }) => wrapped(name, 0.95 * (WIDTH - marginLeft - marginRight)));
  const headed = widthOf(headings.flat()) > 0 ? LINE_HEIGHT * Math.max(...headings.map(({ length }) => length)) + 6 : 0;
  const band = names.length * ROW_HEIGHT + headed;
  // Rounding first keeps the minus sign off a value that becomes zero.
  const format = (value: number): string => Number(value.toFixed(decimals)).toFixed(decimals);
  const at = { y: 'place', fy: 'group' };
  return drawFrame(dom, {
    title,
    width: WIDTH,
    height: groups.length * band + 50,
    marginLeft,
    marginRight,
    keys,
    x: { label: xTitle, domain: range, zero: true, nice: true, grid: true, inset: 6, ticks: 5 },
    y: { type: 'point', label: null, insetTop: headed, tickFormat: (place: number) => labels[place] },
    fy: { axis: null, padding: 0 },
    marks: [
      frame({ stroke: GREY, strokeOpacity: 0.5 }),
      text(groups, {
        fy: (_, group) => group,
        text: headings.map((lines) => lines.join('\n')),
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

type Pixel = readonly [number, number];

/** Gives each point the nearest cell of a grid that holds no point and no other label, so that none overprints. */
function labelPlaces(points: readonly Pixel[], [left, top]: Pixel, [right, bottom]: Pixel): Pixel[] {
  const free = new Set<Pixel>();
  for (let x = left + LABEL_WIDTH / 2; x < right; x += LABEL_WIDTH) {
    for (let y = top; y < bottom - LABEL_HEIGHT / 2; y += LABEL_HEIGHT) {
      if (points.every(([px, py]) => Math.abs(px - x) > 11 || Math.abs(py - y) > 10)) free.add([x, y]);
    }
  }
  return points.map((point) => {
    const distance = ([x, y]: Pixel): number => Math.hypot(x - point[0], y - point[1]);
    const [nearest = point] = [...free].sort((a, b) => distance(a) - distance(b));
    free.delete(nearest);
    return nearest;
  });
}

/** Draws the number of each point, joined to it by a line. */
function numbering({ svg }: Dom): RenderFunction {
  return (_, __, { x = [], y = [] }, { width, height, marginLeft, marginTop, marginBottom }) => {
    const points = Array.from(x, (across, at): Pixel => [across, y[at]]);
    const labels = labelPlaces(points, [marginLeft, marginTop], [width - LABEL_WIDTH, height - marginBottom]);
    const parts = labels.flatMap(([across, down], at) => {
      // The line stops short of the number.
      const length = Math.hypot(across - x[at], down - y[at]) - LABEL_HEIGHT / 2;
      const line = { d: `M${points[at]}L${across},${down}`, stroke: GREY, 'stroke-dasharray': `${length} 99` };
      return [svg('path', line), svg('text', { x: across, y: down + 4 }, String(at + 1))];
    });
    return svg('g', { 'aria-label': 'numbers' }, ...parts);
  };
}

/** The points have numbers, since names would run into each other. */
export function drawCosts(dom: Dom, { title, yTitle, estimates }: CostPlot): SVGElement {
  const powers = estimates.map(({ milliseconds }) => Math.log10(Math.max(milliseconds, 0.001)));
  const x = powers.map((power) => 10 ** power);
  const [least, most] = [Math.floor(Math.min(...powers)), Math.floor(Math.max(...powers)) + 1];
  const ticks = Array.from({ length: most - least + 1 }, (_, step) => Number(`1e${least + step}`));
  return drawFrame(dom, {
    title,
    width: WIDTH,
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
    keys: estimates.map(({ name }, place) => numberedKey(dom, name, place)),
    marks: [
      ruleX(estimates, { x, y1: ({ interval }) => interval[0], y2: ({ interval }) => interval[1], stroke: colourOf }),
      dot(estimates, { ...DOT, x, y: 'value' }),
      text(estimates, { x, y: 'value', render: numbering(dom) }),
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
  const { labels, keys } = labelsOf(dom, names, true);
  const [places, marginLeft] = [[...names.keys()], widthOf(labels) + 36];
  return drawFrame(dom, {
    title: 'The score of each row against each column',
    width: marginLeft + Math.max(42 * names.length, 200) + 20,
    height: 26 * names.length + 50,
    keys,
    marginLeft,
    x: { label: 'opponent', domain: places, tickFormat: (place: number) => String(place + 1) },
    y: { label: 'player', domain: places, tickFormat: (place: number) => labels[place] },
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
