import { setTimeout } from 'node:timers/promises';
import { findProgram, needs } from '../support/needs.ts';

export const hasRedis = needs('redis-server', findProgram('redis-server'));

export async function until(condition) {
  while (!(await condition())) await setTimeout(10);
}
