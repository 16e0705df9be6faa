// Colours are attributes, not styles, so that a saved drawing looks the same in any program.
import { pieceAttributes } from '../env/rules.ts';
import type { Dom } from './dom.ts';

/** Where a piece's foot stands in its 60 x 80 picture, and how far above that its top is. */
const FOOT = 64;
const [SHORT, TALL] = [19, 48];

const LIGHT = { front: '#f5dfb0', top: '#fff6df', edge: '#6a4c22', rim: '#6a4c22' };
const DARK = { front: '#46281a', top: '#7a4c33', edge: '#170b06', rim: '#e2bd98' };
const SHADE = { fill: '#000', 'fill-opacity': 0.17, stroke: 'none' };

type Outlines = Readonly<Record<'front' | 'shade' | 'groove' | 'top', string>> & { readonly edge?: string };

function cylinder(top: number): Outlines {
  return {
    front: `M11 ${top}V${FOOT}a19 10 0 0 0 38 0V${top}z`,
    shade: `M40 ${top}V${FOOT + 8.5}A19 10 0 0 0 49 ${FOOT}V${top}z`,
    groove: `M11 ${FOOT - SHORT}a19 10 0 0 0 38 0`,
    top: `M11 ${top}a19 10 0 0 0 38 0a19 10 0 0 0 -38 0z`,
  };
}

function box(top: number): Outlines {
  return {
    front: `M6 ${top}V${FOOT}l24 12l24 -12V${top}z`,
    shade: `M30 ${top}V${FOOT + 12}l24 -12V${top}z`,
    groove: `M6 ${FOOT - SHORT}l24 12l24 -12`,
    edge: `M30 ${top}V${FOOT + 12}`,
    top: `M6 ${top}l24 12l24 -12l-24 -12z`,
  };
}

/** No attribute relies on hue: they show as height and a groove, lightness, outline, and a hole. */
export function pieceShapes({ svg }: Dom, piece: number): SVGElement {
  const { tall, dark, square, hollow } = pieceAttributes(piece);
  const [colours, top] = [dark ? DARK : LIGHT, FOOT - (tall ? TALL : SHORT)];
  const outlines = (square ? box : cylinder)(top);
  const rim = { fill: 'none', stroke: colours.rim, 'stroke-opacity': 0.6 };
  return svg(
    'g',
    { stroke: colours.edge, 'stroke-linejoin': 'round', 'stroke-width': 1.3 },
    svg('ellipse', { ...SHADE, cx: 32, cy: FOOT + 4, rx: 25, ry: 11 }),
    svg('path', { fill: colours.front, d: outlines.front }),
    svg('path', { ...SHADE, d: outlines.shade }),
    tall ? svg('path', { ...rim, 'stroke-width': 2, d: outlines.groove }) : '',
    outlines.edge ? svg('path', { ...rim, d: outlines.edge }) : '',
    svg('path', { fill: colours.top, d: outlines.top }),
    hollow ? svg('ellipse', { fill: '#140a05', stroke: colours.rim, cx: 30, cy: top, rx: 10.5, ry: 5.5 }) : '',
  );
}
