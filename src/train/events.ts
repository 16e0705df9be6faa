import type { Config } from '../config/schema.ts';
import type { Backend } from '../device/backend.ts';
import type { ClosingMatch } from '../store/closing-match.ts';
import type { Metrics, RunStart } from '../store/run-log.ts';
import type { RunFolders } from './run.ts';

export type Stage = 'self-play' | 'learning' | 'evaluation';

/** Training prints nothing; all that it has to say comes as these. Later releases may add kinds. */
export type TrainEvent =
  | {
      readonly type: 'start';
      readonly folders: RunFolders;
      readonly config: Config;
      /** What the network learns from, and what computes it. */
      readonly summary: string;
      readonly method: { readonly name: string; readonly search: string };
      readonly backend: Backend;
      readonly workers: number;
      /** The iterations that were done before. */
      readonly history: readonly Metrics[];
      /** The model that the run began with, and what else it kept from there. */
      readonly start?: RunStart;
    }
  /** What a new run measures before any training: percent mistakes and the arena's score, by the columns of metrics.csv. */
  | { readonly type: 'start-measured'; readonly mistakes: Partial<Metrics> }
  | { readonly type: 'progress'; readonly iteration: number; readonly stage: Stage; readonly share: number }
  /** `busy` is the share of their time that the workers have worked, since this start. */
  | { readonly type: 'iteration'; readonly metrics: Metrics; readonly busy: number }
  /** How the best checkpoint of a finished run does against the baseline. */
  | { readonly type: 'closing-match'; readonly match: ClosingMatch }
  | { readonly type: 'warning'; readonly message: string };

export type Emit = (event: TrainEvent) => void;
