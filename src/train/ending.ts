// The two ways in which a run ends by itself: with its closing match, or with word that it has collapsed.

import { join } from 'node:path';
import { messageOf, unlessRefused } from '../base/errors.ts';
import { chancePercent } from '../eval/accuracy/accuracy.ts';
import type { Pool } from '../node/pool.ts';
import { readClosingMatch, saveClosingMatch } from '../store/closing-match.ts';
import { percentMistakes } from '../store/mistakes.ts';
import { loadModel } from '../store/models.ts';
import type { Emit } from './events.ts';
import type { Judge } from './judge.ts';
import type { Run } from './run.ts';
import { firstFullIteration } from './schedule.ts';
import { collapsedFrom } from './trend.ts';

export function requireNoCollapse({ config, judged, folders }: Run): void {
  const chance = chancePercent(config.rules, config.arena.policyPositions);
  const peak = config.arena.stopOnCollapse && collapsedFrom(judged, firstFullIteration(config), chance);
  if (!peak) return;
  const [then, now] = [peak, judged[judged.length - 1]].map(
    (row) => `${percentMistakes(row).toFixed(0)}% at iteration ${row.iteration}`,
  );
  throw new Error(
    `the run has collapsed: its net:0 mistakes rose from ${then} to ${now}. Its best checkpoint is kept. ` +
      `Start a new run with --from ${join(folders.checkpoints, 'best')} and a lower training.learningRate, ` +
      'or go on with --set arena.stopOnCollapse=false',
  );
}

/** The best checkpoint plays, since that is the one that `play` and `export` take. */
export async function playClosingMatch(run: Run, judge: Judge, pool: Pool, emit: Emit): Promise<void> {
  if (run.config.arena.closingGames === 0) return;
  const { checkpoints, logs } = run.folders;
  const warn = (message: string): void => emit({ type: 'warning', message });
  const model = unlessRefused(() => loadModel(join(checkpoints, 'best'), warn));
  if (!model) return warn(`there is no closing match, since ${join(checkpoints, 'best')} cannot be read`);
  const earlier = unlessRefused(() => readClosingMatch(logs));
  const match = await judge.closingMatch(pool, model, earlier, (share) =>
    emit({ type: 'progress', iteration: run.history.length, stage: 'evaluation', share }),
  );
  try {
    if (match !== earlier) saveClosingMatch(logs, match);
  } catch (error) {
    warn(messageOf(error));
  }
  emit({ type: 'closing-match', match });
}
