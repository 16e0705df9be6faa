// Plots and boards are drawn as SVG by the same code in Node and in a browser. This file gives every plot its title,
// labelled axes and legend inside one SVG element, so that it can be saved whole.
import { type PlotOptions, plot } from '@observablehq/plot';
import { type Dom, SVG_NAMESPACE, setAttributes } from './dom.ts';

const FONT_SIZE = 12;
export const LINE_HEIGHT = 16;
/** The width of an average letter, since Node cannot measure text. */
const LETTER_WIDTH = 7.2;
/** The room for a legend key's sample, and the gap after its name. */
const [SAMPLE_WIDTH, KEY_GAP] = [34, 10];

/** Okabe and Ito's colours, which stay apart with colour blindness. */
export const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
export const GREY = '#888888';

/** The lines of a text, broken after a space or a comma where there is one. Nothing is cut, as names may differ anywhere. */
export function wrapped(text: string, width: number): string[] {
  const letters = Math.floor(width / LETTER_WIDTH);
  const line = new RegExp(`\\S.{0,${letters - 1}}(?:(?=\\s|$)|(?<=[,/]))|\\S{1,${letters}}`, 'gu');
  return text.match(line) ?? [''];
}

export function widthOf(lines: readonly string[]): number {
  return LETTER_WIDTH * Math.max(0, ...lines.map((line) => line.length));
}

export interface LegendKey {
  readonly name: string;
  /** 30 wide, along the x axis from 0. */
  readonly sample: SVGElement;
}

export interface Frame extends PlotOptions {
  readonly title: string;
  readonly width: number;
  readonly height: number;
  readonly keys?: readonly LegendKey[];
}

/** Lays the keys out row after row. A name that takes several lines has those rows to itself. */
function legendOf({ svg }: Dom, keys: readonly LegendKey[], width: number): { entries: SVGElement[]; rows: number } {
  let [x, rows] = [Number.POSITIVE_INFINITY, 0];
  const entries = keys.map(({ name, sample }) => {
    const lines = wrapped(name, width - SAMPLE_WIDTH - KEY_GAP);
    const length = lines.length > 1 ? width : SAMPLE_WIDTH + widthOf(lines) + KEY_GAP;
    if (x + length > width) [x, rows] = [0, rows + lines.length];
    const transform = `translate(${x + 2} ${(rows - lines.length + 0.5) * LINE_HEIGHT})`;
    x += length;
    const words = lines.map((line, row) => svg('text', { x: SAMPLE_WIDTH, y: 4 + row * LINE_HEIGHT }, line));
    return svg('g', { transform }, sample, ...words);
  });
  return { entries, rows };
}

export function drawFrame(dom: Dom, { title, keys = [], ...options }: Frame): SVGElement {
  const { document, svg } = dom;
  const { width, height, marginTop = 10, marginBottom = 40 } = options;
  const [lines, legend] = [wrapped(title, width), legendOf(dom, keys, width)];
  const [above, below] = [lines.length * LINE_HEIGHT, legend.rows * LINE_HEIGHT];
  const made = plot({
    ...options,
    document,
    height: height + above + below,
    marginTop: marginTop + above,
    marginBottom: marginBottom + below,
    x: { labelAnchor: 'center', labelArrow: 'none', labelOffset: marginBottom - 6, ...options.x },
    y: { labelAnchor: 'center', labelArrow: 'none', ...options.y },
    ariaLabel: title,
  }) as SVGElement;
  setAttributes(made, { xmlns: SVG_NAMESPACE, role: 'img', 'font-family': 'sans-serif', 'font-size': FONT_SIZE });
  const heading = lines.map((line, row) => svg('text', { x: 2, y: FONT_SIZE + row * LINE_HEIGHT }, line));
  const footing = svg('g', { transform: `translate(0 ${height + above})` }, ...legend.entries);
  made.append(svg('g', { 'text-anchor': 'start' }, svg('g', { 'font-weight': 'bold' }, ...heading), footing));
  // A saved plot is black on white, whatever shows it. A page's style sheet gives this the page's colour.
  made.prepend(svg('rect', { class: 'background', width: '100%', height: '100%', fill: '#fff' }));
  return made;
}
