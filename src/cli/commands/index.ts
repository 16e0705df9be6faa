import type { Command } from '../options.ts';
import { JUDGING_COMMANDS } from './judging.ts';
import { PLAYING_COMMANDS } from './playing.ts';
import { REPORTING_COMMANDS } from './reporting.ts';
import { RESEARCH_COMMANDS } from './research.ts';
import { SOLVING_COMMANDS } from './solving.ts';
import { TRAINING_COMMANDS } from './training.ts';

export const COMMANDS: readonly Command[] = [
  ...TRAINING_COMMANDS,
  ...JUDGING_COMMANDS,
  ...SOLVING_COMMANDS,
  ...PLAYING_COMMANDS,
  ...REPORTING_COMMANDS,
  ...RESEARCH_COMMANDS,
];
