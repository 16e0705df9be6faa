import type { Command } from '../options.ts';

export const COMMANDS: readonly Command[] = [];
