import type { Position } from '../../env/position.ts';
import type { Prediction } from '../../mcts/prediction.ts';
import type { Bot, BotOptions } from '../../play/bot-types.ts';
import { botWith, modelAt } from './bot.ts';
import { INSIDE } from './inside.ts';

/**
 * `url` is that of an export's folder or of its model.json. Without it, a `bot` export uses the model inside it.
 * A level that needs no network loads none, and needs none.
 */
export async function loadBot(url?: string | URL, options: BotOptions = {}): Promise<Bot> {
  return botWith(url === undefined ? INSIDE : modelAt(url), options);
}

/** What a bot's network thinks of a position, without search: the library's `predict`, with a bot for the model. */
export function predict(bot: Bot, position: Position): Promise<Prediction> {
  return bot.predict(position);
}
