// Elo ratings fitted to all games at once, by the Bradley-Terry model with a draw as half a win.
// Strengths here are in log odds.

import { inverse, Matrix } from 'ml-matrix';
import { type Interval, sum, Z } from '../statistics.ts';

const ELO_PER_UNIT = 400 / Math.LN10;
/** Drawn games added for each player, shared among its opponents. They keep a perfect score's rating finite. */
const ADDED_DRAWS = 1;
/** Far from the answer, a whole Newton step can overshoot. */
const MAX_STEP = 2;
const MAX_STEPS = 200;
const PRECISION = 1e-9;
/** No interval reaches this far. */
const FARTHEST = 100;

/** The games of one pair. */
export interface Meeting {
  readonly players: readonly [number, number];
  /** The first player's scores. Games 2n and 2n + 1 share an opening, which all pairs play. */
  readonly scores: readonly number[];
}

export interface Rating {
  readonly elo: number;
  readonly eloInterval: Interval;
}

/** A meeting with its added draws. */
interface Evidence extends Meeting {
  readonly games: number;
  readonly points: number;
}

function gapIn(strengths: readonly number[], { players: [first, second] }: Meeting): number {
  return strengths[first] - strengths[second];
}

function expectedScore(gap: number): number {
  return 1 / (1 + Math.exp(-gap));
}

function logLikelihood(evidence: readonly Evidence[], strengths: readonly number[]): number {
  return sum(
    evidence.map((pair) => {
      const gap = gapIn(strengths, pair);
      return pair.points * gap - pair.games * Math.log1p(Math.exp(gap));
    }),
  );
}

/** The log-likelihood's slope, and the inverse of its curvature. */
function shapeAt(evidence: readonly Evidence[], strengths: readonly number[]): { slope: Matrix; spread: Matrix } {
  const slope = strengths.map(() => 0);
  // Games fix only differences. A 1 in every cell also fixes the mean, and so makes the curvature invertible.
  const curvature = strengths.map(() => strengths.map(() => 1));
  for (const pair of evidence) {
    const [first, second] = pair.players;
    const expected = expectedScore(gapIn(strengths, pair));
    const [surprise, weight] = [pair.points - pair.games * expected, pair.games * expected * (1 - expected)];
    slope[first] += surprise;
    slope[second] -= surprise;
    curvature[first][first] += weight;
    curvature[second][second] += weight;
    curvature[first][second] -= weight;
    curvature[second][first] -= weight;
  }
  return { slope: Matrix.columnVector(slope), spread: inverse(curvature) };
}

function likeliestStrengths(evidence: readonly Evidence[], players: number): number[] {
  let strengths = new Array<number>(players).fill(0);
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const { slope, spread } = shapeAt(evidence, strengths);
    const step = spread.mmul(slope).to1DArray();
    const size = Math.max(...step.map(Math.abs));
    if (size < PRECISION) break;
    strengths = strengths.map((strength, player) => strength + step[player] * Math.min(1, MAX_STEP / size));
  }
  return strengths;
}

/**
 * A rating's variance as the games show it, given how far a point for each player moves it. The model's own would be
 * too large where most games are drawn, and too small where an opening ties games together, in a pair or across pairs.
 */
function observedVariance(evidence: readonly Evidence[], strengths: readonly number[], pull: number[]): number {
  const byOpening: number[] = [];
  let [byPair, added] = [0, 0];
  for (const pair of evidence) {
    const [expected, weight] = [expectedScore(gapIn(strengths, pair)), gapIn(pull, pair)];
    added += (pair.games - pair.scores.length) * weight ** 2;
    for (let game = 0; game < pair.scores.length; game += 2) {
      const shift = weight * (pair.scores[game] + (pair.scores[game + 1] ?? expected) - 2 * expected);
      byPair += shift ** 2;
      byOpening[game / 2] = (byOpening[game / 2] ?? 0) + shift;
    }
  }
  return added + Math.max(byPair, sum(byOpening.map((shift) => shift ** 2)));
}

/** The distance at which `holds` stops holding, by bisection. */
function reach(holds: (distance: number) => boolean): number {
  let [near, far] = [0, FARTHEST];
  while (far - near > 1e-5) {
    const middle = (near + far) / 2;
    if (holds(middle)) near = middle;
    else far = middle;
  }
  return near;
}

/** Takes a meeting for every pair, played or not. The `anchor` is rated 0; without one, the mean is. */
export function fitRatings(players: number, meetings: readonly Meeting[], anchor?: number): Rating[] {
  const draws = ADDED_DRAWS / (players - 1);
  const evidence = meetings.map((pair) => ({
    ...pair,
    games: pair.scores.length + draws,
    points: sum(pair.scores) + draws / 2,
  }));
  const strengths = likeliestStrengths(evidence, players);
  const { spread } = shapeAt(evidence, strengths);
  const peak = logLikelihood(evidence, strengths);
  const zero = strengths.map((_, player) => (anchor === undefined ? 1 / players : Number(player === anchor)));
  return strengths.map((_, player) => {
    if (player === anchor) return { elo: 0, eloInterval: [0, 0] };
    const contrast = Matrix.columnVector(zero.map((share, other) => Number(other === player) - share));
    const pull = spread.mmul(contrast).to1DArray();
    const variance = contrast.dot(Matrix.columnVector(pull));
    // The interval ends where the likelihood has fallen enough, so that it is lopsided when the score is.
    const floor = peak - ((Z ** 2 / 2) * observedVariance(evidence, strengths, pull)) / variance;
    const moved = (by: number): number[] => strengths.map((strength, each) => strength + (by * pull[each]) / variance);
    const end = (sign: number): number => sign * reach((by) => logLikelihood(evidence, moved(sign * by)) > floor);
    const elo = ELO_PER_UNIT * contrast.dot(Matrix.columnVector(strengths));
    return { elo, eloInterval: [elo + ELO_PER_UNIT * end(-1), elo + ELO_PER_UNIT * end(1)] };
  });
}
