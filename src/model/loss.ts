// The types of targets and losses. A method's `targetsOf` makes the targets, and device/tf/gradients.ts computes the loss.

export interface LossWeights {
  readonly value: number;
  readonly actionValues: number;
}

export interface Losses {
  readonly policy: number;
  readonly value: number;
  readonly actionValues: number;
}

export type HeadName = keyof Losses;

/** A target for cross-entropy. The loss is a sum over the rows, and counts `weight` times. */
export interface ChancesTarget {
  readonly weight: number;
  /** The shares along the last axis sum to that row's count: 1, or less where it counts for less. */
  readonly shares: Float32Array;
  readonly counts: Float32Array;
  /** It is 0 for the logits that take no part. */
  readonly mask?: Float32Array;
}

/** A target for squared error, where the mask is 1. */
interface ValuesTarget {
  readonly weight: number;
  readonly values: Float32Array;
  readonly mask: Float32Array;
}

/** What one head should have said of each sample. */
export type Target = ChancesTarget | ValuesTarget;

export type Targets = Partial<Record<HeadName, Target>>;

/** Sums over some samples, not means. */
export interface Gradients {
  readonly gradients: Float32Array;
  readonly losses: Losses;
}

export const NO_LOSSES: Losses = { policy: 0, value: 0, actionValues: 0 };

export function addLosses(a: Losses, b: Losses): Losses {
  return { policy: a.policy + b.policy, value: a.value + b.value, actionValues: a.actionValues + b.actionValues };
}
