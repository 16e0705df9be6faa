import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { parseAddress } from '../../src/queue/address.ts';
import { buildOf } from '../../src/queue/build.ts';
import { decodeReply, encodeReply } from '../../src/queue/protocol.ts';
import { ROOT, scratch } from '../support/cli.ts';

test('a URL gives its server, its login and a label without the login', () => {
  expect(parseAddress('rediss://me:a%2Fb@example.test:7000/2')).toEqual({
    label: 'rediss://example.test:7000/2',
    options: {
      host: 'example.test',
      port: 7000,
      db: 2,
      username: 'me',
      password: 'a/b',
      tls: { servername: 'example.test' },
    },
  });
  expect(parseAddress('REDIS://word@[::1]/')).toEqual({
    label: 'redis://[::1]:6379',
    options: { host: '::1', port: 6379, db: 0, password: 'word' },
  });
  expect(parseAddress('redis://me@box', 'word').options).toMatchObject({ username: 'me', password: 'word' });
});

test.each([
  '',
  'hunter2@box:6379',
  'http://:hunter2@box',
  'redis://:hunter2/x@box',
  'redis://me:12/hunter2@box',
  'redis://me:12#hunter2@box',
  'redis://:hunter2%@box',
  'redis://:hunter2@box:99999',
  'redis://box?password=hunter2',
])('the malformed URL "%s" is refused without being repeated', async (url) => {
  const error = await (async () => parseAddress(url))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(inspect(error)).not.toContain('hunter2');
});

test('a result travels as its raw bytes and a short header, and one cut short is dropped', () => {
  fc.assert(
    fc.property(fc.int32Array({ size: 'large' }), fc.nat(), (samples, cut) => {
      const result = { firstGame: 50, games: 25, evaluations: 1234, samples };
      const message = encodeReply(result);
      expect(decodeReply(message)).toEqual(result);
      expect(message.length).toBeLessThan(samples.byteLength + 80);
      expect(decodeReply(message.subarray(0, cut % message.length))).toBeUndefined();
    }),
  );
});

test('a build is the same in another folder and with other line ends, and differs after any change to the search', () => {
  const copy = scratch();
  const search = join(copy, 'mcts/tree.ts');
  cpSync(join(ROOT, 'src'), copy, { recursive: true });
  writeFileSync(search, readFileSync(search, 'utf8').replaceAll('\n', '\r\n'));
  const build = buildOf(join(ROOT, 'src'), '.ts');
  expect(buildOf(copy, '.ts')).toBe(build);
  appendFileSync(search, ';');
  expect(buildOf(copy, '.ts')).not.toBe(build);
});
