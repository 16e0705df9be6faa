import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { readCsv } from '../../src/node/csv.ts';
import { runCli, scratch, startCli } from '../support/cli.ts';
import { findProgram, needs } from '../support/needs.ts';
import { moduleWith } from '../support/own-network.ts';
import { freePort, HOST, PASSWORD, RedisServer } from '../support/redis.ts';
import { weightsOf } from '../support/training.ts';
import { hasRedis } from './parts.ts';

const CONFIG = {
  iterations: 2,
  search: { simulations: 50 },
  selfPlay: { games: 100, gamesPerJob: 10 },
  training: { batchSize: 64, reuse: 0.1 },
  arena: { baseline: 'random', games: 2, simulations: 0, searchPositions: 0, policyPositions: 30, closingGames: 2 },
};
const cleanUps = [];

function start(args, options) {
  const started = startCli([...args, '--workers', '1'], options);
  cleanUps.push(() => started.child.kill('SIGKILL'));
  return started;
}

async function startServer(...settings) {
  const server = await RedisServer.start(...settings);
  cleanUps.push(() => server.stop());
  return server;
}

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

describe.runIf(hasRedis)('train --queue', () => {
  test('a worker plays a network of your own without its module', async () => {
    const server = await startServer();
    const cwd = scratch();
    const config = { ...CONFIG, iterations: 1, network: { type: 'own.mjs' }, selfPlay: { games: 10, gamesPerJob: 5 } };
    writeFileSync(join(cwd, 'tiny.json'), JSON.stringify(config));
    writeFileSync(join(cwd, 'own.mjs'), moduleWith());
    await start(['train', 'tiny.json', '--name', 'local'], { cwd }).done;
    const trainer = start(['train', 'tiny.json', '--queue', server.url], { cwd });
    await trainer.seen(/no workers/);
    rmSync(join(cwd, 'own.mjs'));
    start(['worker', '--queue', server.url], { cwd: scratch() });
    expect(await trainer.done).toMatchObject({ code: 0 });
    expect(weightsOf(cwd, 'tiny', 1)).toBe(weightsOf(cwd, 'local', 1));
  });

  test('ends with the weights of a local run, though a worker and the trainer are killed', async () => {
    const server = await startServer();
    const cwd = scratch();
    writeFileSync(join(cwd, 'tiny.json'), JSON.stringify({ ...CONFIG, rules: 'advanced' }));
    const options = { cwd, env: { QUARTO_DEBUG: '1' } };
    const train = () => start(['train', 'tiny.json', '--queue', server.url], options);
    const local = start(['train', 'tiny.json', '--name', 'local'], options);

    const firstTrainer = train();
    await firstTrainer.seen(/no workers/);
    const firstWorker = start(['worker', '--queue', server.url], options);
    await firstWorker.seen(/Playing run "tiny", iteration 1/);
    firstWorker.child.kill('SIGKILL');
    firstTrainer.child.kill('SIGKILL');
    const killed = await Promise.all([firstWorker.done, firstTrainer.done]);
    expect(await server.client.keys('quarto-zero:*:active')).toHaveLength(1);

    const bareUrl = `redis://${HOST}:${server.port}`;
    const worker = start(['worker', '--queue', bareUrl], { env: { QUARTO_QUEUE_PASSWORD: PASSWORD } });
    const trained = await train().done;
    expect(trained.code, trained.stderr).toBe(0);
    worker.child.kill('SIGTERM');
    const worked = await worker.done;
    expect(worked).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Played \d+ games/) });
    expect(worked.stderr.match(/iteration \d/g)).toEqual(['iteration 1', 'iteration 2']);

    expect((await local.done).code).toBe(0);
    for (const file of ['weights.bin', 'optimizer.bin', 'replay.bin']) {
      const [queued, threaded] = ['tiny', 'local'].map((run) => readFileSync(join(cwd, 'checkpoints', run, '2', file)));
      expect(queued.equals(threaded), file).toBe(true);
    }
    expect(readCsv(join(cwd, 'logs/tiny/metrics.csv')).map((row) => row.games)).toEqual(['100', '200']);

    const files = readdirSync(cwd, { recursive: true }).filter((file) => /\.\w+$/.test(file));
    expect(files).toContain(join('logs', 'tiny', 'report.html'));
    expect(files.filter((file) => readFileSync(join(cwd, file)).includes('hunter2'))).toEqual([]);
    expect(JSON.stringify([killed, trained, worked])).not.toContain('hunter2');
  });

  test('with no server it says so and makes no run; a wrong password is bad input', async () => {
    const server = await startServer();
    const options = { cwd: scratch(), env: { QUARTO_DEBUG: '1' } };
    const wrong = await runCli(['worker', '--queue', server.url.replace('secret', 'wrong')], options);
    expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('password is wrong') });
    await server.kill();
    const absent = await runCli(['train', 'smoke', '--queue', server.url], options);
    expect(absent).toMatchObject({ code: 1, stderr: expect.stringContaining('cannot reach the server') });
    expect(existsSync(join(options.cwd, 'checkpoints'))).toBe(false);
    expect(wrong.stderr + absent.stderr).not.toContain('hunter2');
  });

  test.runIf(needs('openssl', findProgram('openssl')))('works over TLS, once the private CA is trusted', async () => {
    const cwd = scratch();
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2';
    const openssl = (flags) => execFileSync('openssl', `${request} ${flags}`.split(' '), { cwd, stdio: 'pipe' });
    openssl('-subj /CN=authority -keyout ca.key -out ca.crt');
    openssl(
      `-subj /CN=queue -keyout queue.key -out queue.crt -CA ca.crt -CAkey ca.key -addext subjectAltName=IP:${HOST}`,
    );
    const port = String(await freePort());
    const files = ['--tls-cert-file', join(cwd, 'queue.crt'), '--tls-key-file', join(cwd, 'queue.key')];
    const server = await startServer('--tls-port', port, ...files, '--tls-auth-clients', 'no');
    const url = server.url.replace('redis:', 'rediss:').replace(/\d+$/, port);

    const untrusted = await runCli(['worker', '--queue', url]);
    expect(untrusted).toMatchObject({ code: 2, stderr: expect.stringContaining('NODE_EXTRA_CA_CERTS') });

    writeFileSync(join(cwd, 'tiny.json'), JSON.stringify({ ...CONFIG, iterations: 1 }));
    const options = { cwd, env: { NODE_EXTRA_CA_CERTS: join(cwd, 'ca.crt') } };
    const worker = start(['worker', '--queue', url], options);
    const trained = await start(['train', 'tiny.json', '--queue', url], options).done;
    expect(trained.code, trained.stderr).toBe(0);

    await server.kill();
    await worker.seen(/cannot reach the server at rediss:/);
    worker.child.kill('SIGINT');
    expect(await worker.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Played \d+ games/) });
  });
});
