import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, scratch, startCli } from '../support/cli.ts';
import { saveModel, untrainedModel } from '../support/models.ts';

async function serve(...args) {
  const { child, seen } = startCli(['play', ...args, '--web', '--port', '0']);
  onTestFinished(() => child.kill());
  const [url, port] = await seen(/http:\/\/127\.0\.0\.1:(\d+)\//);
  const page = await (await fetch(url)).text();
  return { url, port, site: JSON.parse(/application\/json">(.*?)<\/script>/.exec(page)[1]) };
}

/** Unlike fetch, this sends the path as it is written. */
function statusOf(port, path) {
  return new Promise((resolve) =>
    get({ host: '127.0.0.1', port, path }, (response) => resolve(response.resume().statusCode)),
  );
}

test("it offers both rule sets, gives out only the site's files, and holds its port", async () => {
  const { url, port, site } = await serve();
  expect(site.models.map(({ rules }) => rules)).toEqual(['standard', 'advanced']);
  expect(site.request).toBeUndefined();
  for (const path of ['/?a=1', '/model.json', '/advanced/book.bin']) expect(await statusOf(port, path)).toBe(200);
  for (const path of [
    '/package.json',
    '/../../package.json',
    '/%2e%2e/cli/main.js',
    '/assets/',
    '/%',
    '/constructor',
  ]) {
    expect(await statusOf(port, path), path).toBe(404);
  }
  expect((await fetch(url, { method: 'POST' })).status).toBe(405);
  const second = await runCli(['play', '--web', '--port', port]);
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining(`port ${port}: it is in use`) });
});

test('a given model offers its own rules only, and the page opens on that player', async () => {
  const folder = scratch();
  saveModel(untrainedModel('advanced'), folder);
  const { site } = await serve(`net:50:${folder}`, '--second');
  expect(site.models.map(({ rules }) => rules)).toEqual(['advanced']);
  expect(site.request.settings).toEqual({ opponent: 'net:50', computer: 0, rules: 'advanced' });
  expect(site.opponents.at(-1).spec).toEqual({ kind: 'net', simulations: 50 });
});

test.each([
  [['cmd:cat', '--web'], 'cannot run in the browser'],
  [['champon', '--web'], 'Did you mean "champion"'],
  [['--web', '--port', '70000'], '--port must be'],
  [['--port', '8000'], 'web'],
])('play %j is refused', async (args, cause) => {
  expect(await runCli(['play', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
