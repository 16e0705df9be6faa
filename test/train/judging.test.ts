import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { methodDefaults } from '../../src/config/files.ts';
import { valuesOf } from '../../src/config/load.ts';
import { train } from '../../src/index.ts';
import { METHODS } from '../../src/methods/index.ts';
import { readCsv } from '../../src/node/csv.ts';
import { readClosingMatch } from '../../src/store/closing-match.ts';
import { ROOT, runCli, scratch } from '../support/cli.ts';
import { tinyConfig, weightsOf } from '../support/training.ts';

async function trained(changes, { out = scratch(), workers = 1, stopAfter = 0 } = {}) {
  const [events, stop] = [[], new AbortController()];
  function onEvent(event) {
    events.push(event);
    if (event.metrics?.iteration === stopAfter) stop.abort();
  }
  const result = await train(tinyConfig(changes), { out, workers, onEvent, signal: stop.signal });
  const match = events.find(({ type }) => type === 'closing-match')?.match;
  return { ...result, out, events, match, weights: weightsOf(out, 'custom', result.history.length) };
}

describe('the gate', () => {
  test('changes the weights only where it refuses new ones, and nothing else that is judged does', async () => {
    const plain = await trained({ iterations: 3 });
    const arena = { baseline: 'random', games: 4, simulations: 0, policyPositions: 3, closingGames: 0 };
    const open = await trained({ iterations: 3, arena, gate: { games: 2, threshold: 0 } });
    const shut = await trained({ iterations: 3, gate: { games: 12, threshold: 1 } });
    const promoted = ({ logs }) => readCsv(join(logs, 'metrics.csv')).map((row) => row.promoted ?? '-');
    expect([plain, open, shut].map((run) => promoted(run).join(''))).toEqual(['---', '111', '000']);
    expect([open.weights === plain.weights, shut.weights === plain.weights]).toEqual([true, false]);
  });

  test('gives the same run after a resume with other workers', async () => {
    const gated = { iterations: 5, gate: { games: 6 } };
    const whole = await trained(gated);
    const verdicts = ({ history }) => history.map(({ promoted, gate_score }) => [promoted, gate_score]);
    for (const [promoted, score] of verdicts(whole)) expect(promoted).toBe(Number(score >= 0.55));
    // After a refusal, self-play's weights are not the checkpoint's.
    const refused = whole.history.slice(0, -1).findLast(({ promoted }) => !promoted).iteration;
    const { out, match } = await trained(gated, { stopAfter: refused });
    const resumed = await trained(gated, { out, workers: 3 });
    expect([resumed.weights, verdicts(resumed), resumed.match]).toEqual([whole.weights, verdicts(whole), whole.match]);
    expect(match).toBeUndefined();
    expect(readdirSync(join(resumed.checkpoints, '1'))).not.toContain('self-play.bin');
  });
});

describe('the closing match', () => {
  test.each(Object.keys(METHODS))('may by default be long enough for any score with %s', (method) => {
    const pairs = valuesOf(methodDefaults(method)).arena.closingGames / 2;
    expect(1.96 * Math.sqrt(0.25 / pairs)).toBeLessThan(0.05);
  });

  test('ends once it is good to 0.05, and is played again only for other terms', async () => {
    const arena = { baseline: 'random', simulations: 0, closingGames: 800 };
    const { out, match, logs, history } = await trained({ iterations: 1, arena });
    expect(match).toMatchObject({
      iteration: history[0].best_iteration,
      games: match.wins + match.draws + match.losses,
    });
    expect([match.margin <= 0.05, match.games < 800]).toEqual([true, true]);

    const file = join(logs, 'match.json');
    writeFileSync(file, JSON.stringify({ version: 1, ...match, wins: 1234 }));
    expect((await trained({ iterations: 1, arena }, { out })).match.wins).toBe(1234);
    expect((await trained({ iterations: 1 }, { out })).match).toMatchObject({ baseline: 'safe', games: 2 });
    writeFileSync(file, '{');
    expect((await trained({ iterations: 2 }, { out })).match).toEqual({ ...readClosingMatch(logs), iteration: 2 });
  });

  test('is read as version 1 stored it', () => {
    expect(readClosingMatch(join(ROOT, 'test/fixtures/closing-match-v1'))).toMatchObject({ wins: 150, losses: 10 });
  });

  test('gives the last line, whose commands work', async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'tiny.json'), JSON.stringify(tinyConfig({ iterations: 1 })));
    const { stdout, stderr } = await runCli(['train', 'tiny.json', '--name', 'my run', '--workers', '1'], { cwd });
    expect(stderr).toMatch(/iteration 1 .*arena [\d.]+ ±[\d.]+ \| net:0 mistakes [\d/]+% ±\d+/);
    const last = stdout.trim().split('\n').at(-1);
    expect(last).toMatch(
      /\d wins?, \d draws? and \d loss(es)? against safe, a score of [\d.]+ ±.* play ['"]checkpoints.my run['"]`/,
    );
    const [, path, out] = /export ['"](.*)['"] --out (\w+)`/.exec(last);
    expect((await runCli(['export', path, '--out', out], { cwd })).code).toBe(0);
    expect(existsSync(join(cwd, out, 'model.json'))).toBe(true);
  });
});

test('a run that makes no samples says so, and logs no loss', async () => {
  const cwd = scratch();
  const selfPlay = { games: 1, emptyBoardShare: 0, minOpening: 28, maxOpening: 28 };
  writeFileSync(join(cwd, 'tiny.json'), JSON.stringify(tinyConfig({ selfPlay, network: { type: 'relational' } })));
  const { stderr } = await runCli(['train', 'tiny.json', '--workers', '1'], { cwd });
  expect(stderr.match(/warning: self-play made no samples/g)).toHaveLength(1);
  expect(stderr).toMatch(/iteration 2 .*no samples, so nothing was learned/);
  expect(readFileSync(join(cwd, 'logs/tiny/metrics.csv'), 'utf8')).toMatch(/\n1,[\d.]+,1,,,/);
});
