export interface LossWeights {
  readonly value: number;
  readonly actionValues: number;
}

export interface Losses {
  readonly policy: number;
  readonly value: number;
  readonly actionValues: number;
}

/** Sums over some samples, not means. */
export interface Gradients {
  readonly gradients: Float32Array;
  readonly losses: Losses;
}

export const NO_LOSSES: Losses = { policy: 0, value: 0, actionValues: 0 };

export function addLosses(a: Losses, b: Losses): Losses {
  return { policy: a.policy + b.policy, value: a.value + b.value, actionValues: a.actionValues + b.actionValues };
}

export function totalLoss(losses: Losses, weights: LossWeights): number {
  return losses.policy + weights.value * losses.value + weights.actionValues * losses.actionValues;
}
