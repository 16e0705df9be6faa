import { svg } from './dom.ts';

/** Where a piece's foot stands in its 60 x 80 picture, and how far above that its top is. */
const FOOT = 64;
const HEIGHTS = [19, 48];

function cylinder(top: number, groove: number | undefined): SVGElement[] {
  return [
    svg('path', { class: 'front', d: `M11 ${top}V${FOOT}a19 10 0 0 0 38 0V${top}z` }),
    svg('path', { class: 'shade', d: `M40 ${top}V${FOOT + 8.5}A19 10 0 0 0 49 ${FOOT}V${top}z` }),
    ...(groove ? [svg('path', { class: 'groove', d: `M11 ${groove}a19 10 0 0 0 38 0` })] : []),
    svg('ellipse', { class: 'top', cx: 30, cy: top, rx: 19, ry: 10 }),
  ];
}

function box(top: number, groove: number | undefined): SVGElement[] {
  return [
    svg('path', { class: 'front', d: `M6 ${top}V${FOOT}l24 12l24 -12V${top}z` }),
    svg('path', { class: 'shade', d: `M30 ${top}V${FOOT + 12}l24 -12V${top}z` }),
    ...(groove ? [svg('path', { class: 'groove', d: `M6 ${groove}l24 12l24 -12` })] : []),
    svg('path', { class: 'edge', d: `M30 ${top}V${FOOT + 12}` }),
    svg('path', { class: 'top', d: `M6 ${top}l24 12l24 -12l-24 -12z` }),
  ];
}

/** No attribute relies on hue: they show as height and a groove, lightness, outline, and a hole. */
export function drawPiece(piece: number): SVGElement {
  const [tall, dark, square, hollow] = [0, 1, 2, 3].map((bit) => (piece >> bit) & 1);
  const top = FOOT - HEIGHTS[tall];
  return svg(
    'svg',
    { class: `piece ${dark ? 'dark' : 'light'}`, viewBox: '0 0 60 80', 'aria-hidden': 'true' },
    svg('ellipse', { class: 'shadow', cx: 32, cy: FOOT + 4, rx: 25, ry: 11 }),
    ...(square ? box : cylinder)(top, tall ? FOOT - HEIGHTS[0] : undefined),
    ...(hollow ? [svg('ellipse', { class: 'hole', cx: 30, cy: top, rx: 10.5, ry: 5.5 })] : []),
  );
}
