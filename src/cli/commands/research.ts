import type { Command } from '../options.ts';

export const RESEARCH_COMMANDS: readonly Command[] = [];
