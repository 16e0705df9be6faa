// Curves over a run. In grey they still differ, by their dashes and their markers; level lines have no markers.
import { areaY, dot, line, type Markish, pointer, ruleY, tip } from '@observablehq/plot';
import type { Dom } from './dom.ts';
import { COLOURS, drawFrame, GREY, type LegendKey } from './frame.ts';

export interface CurvePoint {
  readonly x: number;
  readonly y: number;
  readonly low: number;
  readonly high: number;
}

export interface Series {
  readonly points: readonly CurvePoint[];
  /** The run of a group that these are of, where the others do not reach. */
  readonly loneRun?: string;
}

export interface LineStyle {
  readonly name: string;
  readonly colour: string;
  readonly dash: string;
  /** An SVG path around 0. */
  readonly marker?: string;
}

export interface CurvePlot {
  readonly title: string;
  readonly xTitle: string;
  readonly yTitle: string;
  readonly curves: readonly (LineStyle & Series)[];
  /** Level lines to compare with. */
  readonly levels: readonly (LineStyle & { readonly y: number })[];
  readonly yRange?: readonly [number, number];
  readonly fromZero?: boolean;
}

const DASHES = ['none', '8 4', '2 3', '10 3 2 3', '4 6'];
/** Level lines have no markers, and are all grey until these run out. */
const LEVEL_DASHES = [...DASHES.slice(1), 'none', '16 4', '1 6', '8 3 2 3 2 3', '7 2 7 8', '2 2 2 8'];
const MARKERS = [
  'M-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0',
  'M-3 -3h6v6h-6z',
  'M0 -4l4 7h-8z',
  'M0 -4l4 4l-4 4l-4 -4z',
  'M0 4l4 -7h-8z',
  'M-4 -1h3v-3h2v3h3v2h-3v3h-2v-3h-3z',
  'M4 0l-7 4v-8z',
];
/** More would hide the line. */
const MOST_MARKERS = 16;

export function curveLine(name: string, index: number): LineStyle {
  const [colour, dash, marker] = [COLOURS, DASHES, MARKERS].map((kinds) => kinds[index % kinds.length]);
  return { name, colour, dash, marker };
}

export function levelLine(name: string, index: number): LineStyle {
  const colours = [GREY, ...COLOURS];
  const colour = colours[Math.floor(index / LEVEL_DASHES.length) % colours.length];
  return { name, colour, dash: LEVEL_DASHES[index % LEVEL_DASHES.length] };
}

/** A fixed number of decimals would show a learning rate as 0. */
const SMALL = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 });
const LARGE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

function formatValue(value: number): string {
  return (Math.abs(value) < 1000 ? SMALL : LARGE).format(value);
}

export function legendKey({ svg }: Dom, { name, colour, dash, marker }: LineStyle): LegendKey {
  const stroke = svg('path', {
    d: 'M0 0h30',
    stroke: colour,
    'stroke-dasharray': dash,
    'stroke-width': marker ? 2 : 1,
  });
  const symbol = marker ? svg('path', { d: marker, fill: colour, transform: 'translate(15)' }) : '';
  return { name, sample: svg('g', {}, stroke, symbol) };
}

export function distinctLines(lines: readonly LineStyle[]): LineStyle[] {
  return lines.filter((each, index) => lines.findIndex(({ name }) => name === each.name) === index);
}

function curveMarks({ svg }: Dom, { points, colour, dash, marker = '', loneRun }: LineStyle & Series): Markish[] {
  const every = Math.ceil(points.length / MOST_MARKERS);
  const marked = points.filter((_, at) => (points.length - 1 - at) % every === 0);
  const strokeWidth = loneRun === undefined ? 2 : 0.75;
  return [
    points.some(({ low, high }) => low !== high)
      ? areaY(points, { x: 'x', y1: 'low', y2: 'high', fill: colour, fillOpacity: 0.17 })
      : undefined,
    line(points, { x: 'x', y: 'y', stroke: colour, strokeDasharray: dash, strokeWidth }),
    dot(marked, {
      x: 'x',
      y: 'y',
      render: (shown, _, { x = [], y = [] }) =>
        svg(
          'g',
          { fill: colour },
          ...Array.from(shown, (at) =>
            svg('path', { d: marker, transform: `translate(${x[at]} ${y[at]}) scale(${(2 + strokeWidth) / 4})` }),
          ),
        ),
    }),
  ];
}

export function drawCurves(dom: Dom, plot: CurvePlot, width = 380): SVGElement {
  const { title, xTitle, yTitle, curves, levels, yRange, fromZero } = plot;
  const end = Math.max(0, ...curves.map(({ points }) => points.at(-1)?.x ?? 0)) || 1;
  const tips = curves.flatMap(({ name, loneRun, points }) =>
    points.map((point) => {
      const band = point.low === point.high ? '' : ` (${formatValue(point.low)} to ${formatValue(point.high)})`;
      const lines = [loneRun ? `${loneRun} alone` : name, `${xTitle}: ${formatValue(point.x)}`];
      return { ...point, words: [...lines, `${yTitle}: ${formatValue(point.y)}${band}`].join('\n') };
    }),
  );
  return drawFrame(dom, {
    title,
    width,
    height: 230,
    marginLeft: 62,
    x: {
      label: xTitle,
      domain: [0, end],
      // Long numbers need more room.
      ticks: Math.min(xTitle === 'iteration' ? end : 5, end < 100_000 ? 5 : 3),
      tickFormat: formatValue,
    },
    y: { label: yTitle, domain: yRange, zero: fromZero, nice: true, grid: true, ticks: 5, tickFormat: formatValue },
    keys: distinctLines([...curves, ...levels]).map((each) => legendKey(dom, each)),
    marks: [
      levels.map(({ y, colour, dash }) => ruleY([y], { stroke: colour, strokeDasharray: dash })),
      curves.map((curve) => curveMarks(dom, curve)),
      tip(tips, pointer({ x: 'x', y: 'y', title: 'words', maxRadius: width })),
    ],
  });
}
