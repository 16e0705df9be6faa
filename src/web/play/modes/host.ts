import type { Position } from '../../../env/position.ts';
import type { Game } from '../../../play/game.ts';
import type { Settings, Site } from '../../../play/site.ts';
import type { Jobs } from '../jobs.ts';
import type { Memory } from '../memory.ts';
import type { Mode } from '../view.ts';
import type { Workers } from '../workers.ts';

/** What a mode may ask of the page that shows it. */
export interface ModeHost {
  readonly site: Site;
  readonly memory: Memory;
  readonly workers: Workers;
  readonly jobs: Jobs;
  readonly playing: Mode & { goTo(shown: number): void };
  readonly mode: Mode;
  readonly asked?: number;
  show(mode: Mode, isNewEntry?: boolean): void;
  begin(game: Game): void;
  beginNext(change?: Partial<Settings>): void;
  beginFrom(position: Position): void;
  setUp(draft: Position): void;
  endSetUp(): void;
}
