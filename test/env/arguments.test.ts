import { expect, test } from 'vitest';
import * as quarto from '../../src/index.ts';

const TEXT = '.d../2.89/...4/3... 6';
const refusal = (wanted, reader) =>
  expect.objectContaining({
    name: 'InputError',
    message: expect.stringMatching(`${wanted}, not the string .*${reader}`),
  });

test('a string where a position or a record is due is refused, with the way to read it', async () => {
  const [bot, player] = [await quarto.loadBot(undefined, { level: 'careful' }), await quarto.loadPlayer('safe')];
  const plain = 'canonical encode formatPosition isOver legalActions legalMask outcome piecesLeft play safeActions';
  const calls = [
    ...`${plain} sideToAct solve winningLines`.split(' ').map((name) => Reflect.get(quarto, name)),
    (position) => quarto.predict(quarto.shippedModel(), position),
    (position) => quarto.analyze('safe', position),
    ...[bot.move, bot.hints, bot.predict, player.act, quarto.searchPlayer(() => ({})).act],
  ];
  for (const call of calls)
    await expect(async () => call(TEXT)).rejects.toEqual(refusal('a position', 'parsePosition'));
  for (const call of [quarto.formatRecord, bot.review])
    await expect(async () => call('5 a1')).rejects.toEqual(refusal('a game record', 'parseRecord'));
  bot.close();
});

test("a piece's attributes are those that its description names", () => {
  for (let piece = 0; piece < 16; piece++) {
    const words = quarto.describePiece(piece).split(' ');
    const named = ['tall', 'dark', 'square', 'hollow'].map((word) => [word, words.includes(word)]);
    expect(quarto.pieceAttributes(piece)).toEqual(Object.fromEntries(named));
  }
  expect(() => quarto.pieceAttributes(-1)).toThrow('a piece must be a whole number from 0 to 15');
});
