import {
  Chart,
  type ChartDataset,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import type { Course } from './curves.ts';

Chart.register(Filler, LinearScale, LineController, LineElement, PointElement, Tooltip);

type Dataset = ChartDataset<'line', { x: number; y: number }[]>;

export interface Line {
  readonly name: string;
  readonly colour: string;
  readonly dash: readonly number[];
}

export type Curve = Line & Course;
/** A level line to compare with. */
export type Level = Line & { readonly y: number };

export interface Plot {
  readonly xTitle: string;
  /** What follows a value, such as "% mistakes". */
  readonly unit: string;
  readonly curves: readonly Curve[];
  readonly levels: readonly Level[];
  readonly yRange: { readonly min?: number; readonly max?: number };
}

/** Beyond this many, dots would hide the line. */
const MAX_DOTS = 30;
const BAND_OPACITY = '2b';

/** A fixed number of decimals would show a learning rate as 0. */
function formatValue(value: number): string {
  const digits = Math.abs(value) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 };
  return value.toLocaleString('en', digits);
}

function describePlace(x: number, xTitle: string): string {
  return xTitle === 'iteration' ? `iteration ${x}` : `${formatValue(x)} ${xTitle}`;
}

function stroke({ name, colour, dash }: Line): Partial<Dataset> {
  return { label: name, borderColor: colour, backgroundColor: colour, borderDash: [...dash], pointHitRadius: 6 };
}

function curveDatasets(curve: Curve): Dataset[] {
  const along = (end: 'y' | 'low' | 'high'): Dataset['data'] => curve.points.map((at) => ({ x: at.x, y: at[end] }));
  const line = {
    ...stroke(curve),
    data: along('y'),
    borderWidth: 2,
    pointRadius: curve.points.length > MAX_DOTS ? 0 : 2,
  };
  if (curve.loneRun !== undefined) {
    return [{ ...line, label: `${curve.loneRun} alone`, borderWidth: 0.75, pointRadius: line.pointRadius / 2 }];
  }
  if (curve.points.every(({ low, high }) => low === high)) return [line];
  const edge = { borderWidth: 0, pointRadius: 0, backgroundColor: curve.colour + BAND_OPACITY };
  return [
    line,
    { ...edge, label: `${curve.name}, low`, data: along('low') },
    { ...edge, label: `${curve.name}, high`, data: along('high'), fill: '-1' },
  ];
}

export function drawPlot(canvas: HTMLCanvasElement, { xTitle, unit, curves, levels, yRange }: Plot): Chart {
  const end = Math.max(0, ...curves.map(({ points }) => points.at(-1)?.x ?? 0)) || 1;
  const levelDatasets = levels.map((level) => ({
    ...stroke(level),
    data: [0, end].map((x) => ({ x, y: level.y })),
    borderWidth: 1.25,
    pointRadius: 0,
  }));
  const { color } = getComputedStyle(document.body);
  Chart.defaults.borderColor = '#8884';
  return new Chart(canvas, {
    type: 'line',
    data: { datasets: [...curves.flatMap(curveDatasets), ...levelDatasets] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: 'en',
      interaction: { mode: 'nearest', intersect: false },
      plugins: {
        tooltip: {
          callbacks: {
            title: ([{ parsed }]) => describePlace(parsed.x ?? 0, xTitle),
            // On two lines, since a tooltip is cut at the edge of its plot.
            label: ({ dataset, parsed }) => [`${dataset.label}`, `${formatValue(parsed.y ?? 0)}${unit}`],
          },
        },
      },
      scales: {
        x: {
          type: 'linear',
          min: 0,
          title: { display: true, text: xTitle, color },
          ticks: { maxRotation: 0, color, precision: xTitle === 'iteration' ? 0 : undefined },
        },
        y: { type: 'linear', ...yRange, ticks: { color } },
      },
    },
  });
}
