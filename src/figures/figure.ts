// A drawing in a page, with a link that saves it.
import type { Child, Dom } from './dom.ts';

/** The script for those links. It is text, since Node writes it into the pages. */
const SAVING_SCRIPT = `document.addEventListener('click', ({ target }) => {
  if (!target.matches('figure a[download]')) return;
  const text = new XMLSerializer().serializeToString(target.closest('figure').querySelector('svg'));
  target.href = 'data:image/svg+xml;charset=utf-8,' + encodeURIComponent(text);
});`;

const STYLE = `
:root { color-scheme: light dark; font: 15px / 1.45 system-ui, sans-serif; }
body { max-width: 78rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; color: CanvasText; background: Canvas; }
h2 { margin: 2rem 0 0.25rem; font-size: 1.2rem; break-after: avoid; }
figure { min-width: 0; overflow-x: auto; margin: 0; padding: 0.75rem; border: 1px solid #8884; border-radius: 8px; break-inside: avoid; }
figure svg { display: block; max-width: 100%; height: auto; --plot-background: Canvas; }
figure .background { fill: none; }
figure a { font-size: 0.85em; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 1rem 0.35rem 0; border-bottom: 1px solid #8884; text-align: left; }
@media (max-width: 30rem) { body { padding-inline: 0.4rem; } figure { padding-inline: 0.25rem; } }
@media print { figure div { min-width: 0 !important; }  figure a { display: none; } }
`;

/** A whole HTML file that holds figures, and may load nothing. `head` and `body` are markup. */
export function pageWithFigures(head: string, style: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
${head}
<style>${STYLE}${style}</style>
<script>${SAVING_SCRIPT}</script>
</head>
<body>${body}</body>
</html>
`;
}

/** A drawing shrinks to fit the page until its text has this many pixels, and is scrolled beyond that. */
const LEAST_FONT_SIZE = 9.5;

export function figure({ html }: Dom, drawing: SVGElement, name: string, ...caption: readonly Child[]): HTMLElement {
  const words = name.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const link = html('a', { href: '#', download: `${words.join('-')}.svg` }, 'Save as SVG');
  const [width, fontSize] = ['width', 'font-size'].map((attribute) => Number(drawing.getAttribute(attribute)));
  const holder = html('div', { style: `min-width: ${Math.floor((width * LEAST_FONT_SIZE) / fontSize)}px` }, drawing);
  return html('figure', {}, holder, html('figcaption', {}, ...caption, ' ', link));
}
