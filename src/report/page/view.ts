// The reader's choices live in the address, so they survive a reload, Back and a copied link.
import { X_AXES, type XAxis } from './curves.ts';

export interface ReportView {
  readonly axis: XAxis;
  readonly grouped: boolean;
  /** The names of the lines that are not drawn. */
  readonly hidden: readonly string[];
}

export function viewInAddress(): ReportView {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    axis: X_AXES.find((axis) => axis === fields.get('axis')) ?? 'seconds',
    grouped: fields.get('seeds') !== 'apart',
    hidden: fields.getAll('hide'),
  };
}

export function putInAddress({ axis, grouped, hidden }: ReportView): void {
  const fields = [['axis', axis], ...(grouped ? [] : [['seeds', 'apart']]), ...hidden.map((name) => ['hide', name])];
  try {
    history.replaceState(null, '', `#${new URLSearchParams(fields)}`);
  } catch {
    // Sandboxed frames refuse, and so does Safari after many calls. The choice then lasts until a reload.
  }
}
