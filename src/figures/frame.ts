// Plots and boards are drawn as SVG by the same code in Node and in a browser. This file gives every plot its title,
// labelled axes and legend inside one SVG element, so that it can be saved whole.
import { type PlotOptions, plot } from '@observablehq/plot';
import { type Dom, SVG_NAMESPACE, setAttributes } from './dom.ts';

const FONT_SIZE = 12;
export const LINE_HEIGHT = 16;
/** Of an average letter. Node cannot measure text. */
const LETTER_WIDTH = 7.2;
const LONGEST_NAME = 44;

/** Okabe and Ito's colours, which stay apart with colour blindness. */
export const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
export const GREY = '#888888';

/** Names differ most at their ends. */
export function shortened(name: string, most: number = LONGEST_NAME): string {
  const letters = [...name];
  return letters.length > most
    ? `${letters.slice(0, most / 2 - 1).join('')}…${letters.slice(-most / 2).join('')}`
    : name;
}

export function widthOf(names: readonly string[]): number {
  return LETTER_WIDTH * Math.max(0, ...names.map((name) => shortened(name).length));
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

function wrapped(text: string, width: number): string[] {
  const letters = Math.floor(width / LETTER_WIDTH);
  return text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{1,${letters}}`, 'gu')) ?? [];
}

/** Each key's place, filling one row after another. */
function flowed(keys: readonly LegendKey[], width: number): { x: number; row: number }[] {
  let [x, row] = [0, 0];
  return keys.map(({ name }) => {
    const length = 44 + widthOf([name]);
    if (x > 0 && x + length > width) [x, row] = [0, row + 1];
    x += length;
    return { x: x - length, row };
  });
}

export function drawFrame({ document, svg }: Dom, { title, keys = [], ...options }: Frame): SVGElement {
  const { width, height, marginTop = 10, marginBottom = 40 } = options;
  const [lines, places] = [wrapped(title, width), flowed(keys, width)];
  const [above, below] = [lines.length, (places.at(-1)?.row ?? -1) + 1].map((rows) => rows * LINE_HEIGHT);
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
  const legend = keys.map(({ name, sample }, at) =>
    svg(
      'g',
      { transform: `translate(${places[at].x + 2} ${height + above + (places[at].row + 0.5) * LINE_HEIGHT})` },
      sample,
      svg('text', { x: 34, y: 4 }, shortened(name)),
    ),
  );
  made.append(svg('g', { 'text-anchor': 'start' }, svg('g', { 'font-weight': 'bold' }, ...heading), ...legend));
  return made;
}
