// The library's `train`. It lives here because training knows nothing of reports.
import type { ConfigInput } from './config/schema.ts';
import type { Emit } from './train/events.ts';
import type { TrainOptions, TrainResult } from './train/train.ts';

/**
 * Trains from a config file, a shipped config's name or a config object, and keeps logs/NAME/report.html current.
 * Called again, it resumes. TF.js is loaded only now, so that a program that just plays or solves starts quickly.
 */
export async function trainWithReport(config?: string | ConfigInput, options: TrainOptions = {}): Promise<TrainResult> {
  const [training, { updateRunReport }] = await Promise.all([
    import('./train/train.ts'),
    import('./report/write-report.ts'),
  ]);
  const emit: Emit = (event) => options.onEvent?.(event);
  let logs = '';
  const writeReport = (isGoing: boolean): unknown =>
    updateRunReport(logs, (message) => emit({ type: 'warning', message }), isGoing);
  const onEvent: Emit = (event) => {
    if (event.type === 'start') logs = event.folders.logs;
    if (event.type === 'start' || event.type === 'iteration') writeReport(true);
    emit(event);
  };
  try {
    return await training.train(config, { ...options, onEvent });
  } finally {
    if (logs) writeReport(false);
  }
}
