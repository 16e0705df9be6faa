import { createInterface } from 'node:readline';
import { InputError, requireInteger } from '../../base/errors.ts';
import type { Random } from '../../base/random.ts';
import { actionName, describePiece } from '../../env/notation.ts';
import { emptyPosition, isGive, NONE, play, type Seat, sideToAct } from '../../env/position.ts';
import { formatRecord, type GameRecord } from '../../env/record.ts';
import type { Rules } from '../../env/rules.ts';
import { describeAction } from '../../play/coach.ts';
import {
  currentPosition,
  describeResult,
  type Game,
  gameFrom,
  gameOf,
  isComputersTurn,
  newGame,
  recordOf,
  seatsFor,
  showsTheEnd,
  summarize,
  undone,
  withAction,
} from '../../play/game.ts';
import { LEVELS, type Opponent } from '../../play/levels.ts';
import { describeThreats } from '../../play/threats.ts';
import type { PlayerResources } from '../../players/built-in.ts';
import type { Player } from '../../players/player.ts';
import { drawTable, LEGEND } from './board.ts';
import { TerminalCoach } from './coaching.ts';
import { loadRecords, parseActions, saveRecord } from './input.ts';

/** How new games begin. Between two people there is no opponent, seat or player. */
interface Setting {
  readonly rules: Rules;
  readonly opponent?: Pick<Opponent, 'id' | 'name'>;
  readonly seat?: Seat;
  readonly player?: Player;
  readonly random: Random;
}

const HELP = `Four in a line that share an attribute win. Place the piece you are given, then give one.
  b2              place on that cell
  7               give that piece; words do too: tall dark square solid
  b2 7            both at once
  threats         the lines that can be completed, and the safe pieces
  hint            each choice's exact value, and why
  why b2          one choice, with best play after it
  undo            take back your last action
  review          explain the mistakes so far
  retry           try again from your last mistake
  save [FILE]     add the game's record to a file
  load GAME       open a position, a record, or a file of them
  go              let the opponent move, in a loaded game that stops at its turn
  back            return to the game before the last retry, load or new
  new, help, quit
${LEGEND}
The levels, from the weakest, as in "quarto-zero play ${LEVELS[0].id}": ${LEVELS.map(({ id }) => id).join(', ')}.`;

/** A game on standard input and output, a line at a time. */
export class TerminalGame {
  #game: Game;
  readonly #earlier: Game[] = [];
  /** The games of a file, while one is being picked. */
  #choices: readonly GameRecord[] = [];
  /** Whether this turn is a second try at a mistake. */
  #isRetry = false;
  readonly #setting: Setting;
  readonly #coach: TerminalCoach;

  constructor(setting: Setting, resources: PlayerResources) {
    this.#setting = setting;
    this.#coach = new TerminalCoach(resources);
    this.#game = this.#newGame();
  }

  async run(): Promise<void> {
    const { names, start } = this.#game;
    console.log(
      `${names.join(' against ')}, ${start.rules} rules. Type "help" for the commands and levels.\n${LEGEND}`,
    );
    await this.#goOnFrom(this.#game);
    this.#prompt();
    // The terminal's own line editing stays on, so Ctrl-C works even while the solver is busy.
    const lines = createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY });
    try {
      for await (const line of lines) {
        if (!process.stdin.isTTY) console.log(line);
        if (/^(q|quit|exit)$/i.test(line.trim())) return;
        await this.#obey(line.trim()).catch((error) => {
          if (!(error instanceof InputError)) throw error;
          console.log(`Not done: ${error.message}. Try again, or type "help".`);
        });
        this.#prompt();
      }
      console.log();
    } finally {
      process.stdin.destroy();
    }
  }

  #newGame(): Game {
    const { rules, opponent, seat } = this.#setting;
    return newGame(emptyPosition(rules), seatsFor(opponent, seat));
  }

  #prompt(): void {
    const position = currentPosition(this.#game);
    const who = this.#game.computer ? '' : `${this.#game.names[sideToAct(position)]}: `;
    const { hand } = position;
    const task = hand === NONE ? 'Give a piece' : `Place piece ${actionName(hand)} (${describePiece(hand)}) on a cell`;
    if (this.#choices.length > 0) process.stdout.write(`Which game, 1 to ${this.#choices.length}? Enter for none> `);
    else if (isComputersTurn(this.#game)) process.stdout.write('Your opponent is to act. Type go to play on> ');
    else process.stdout.write(showsTheEnd(this.#game) ? 'Type retry, undo, save, new or quit> ' : `${who}${task}> `);
  }

  async #obey(line: string): Promise<void> {
    if (this.#choices.length > 0 && /^\d+$/.test(line)) return this.#pick(Number(line));
    this.#choices = [];
    const [word] = line.split(/\s/, 1);
    const rest = line.slice(word.length).trim();
    switch (word.toLowerCase()) {
      case '':
        return;
      case '?':
      case 'help':
        return console.log(HELP);
      case 'threats':
        return console.log(describeThreats(currentPosition(this.#game)));
      case 'hint':
        return this.#coach.hint(this.#game);
      case 'why':
        return this.#why(parseActions(rest, currentPosition(this.#game)));
      case 'undo':
        return this.#undo();
      case 'review':
        return this.#coach.review(this.#game);
      case 'retry':
        return this.#retry();
      case 'save':
        return saveRecord(rest, recordOf(this.#game));
      case 'load':
        return this.#load(loadRecords(rest, this.#setting.rules));
      case 'go':
        return this.#goOnFrom(this.#game);
      case 'back':
        return this.#back();
      case 'new':
        this.#earlier.push(this.#game);
        return this.#goOnFrom(this.#newGame());
      default:
        return this.#act(parseActions(line, currentPosition(this.#game)));
    }
  }

  /** Lets the computer take its turn, and shows the table. */
  async #goOnFrom(game: Game): Promise<void> {
    const { opponent, player, random } = this.#setting;
    this.#game = game;
    while (player && isComputersTurn(this.#game)) {
      const action = await player.act(currentPosition(this.#game), random);
      this.#game = withAction(this.#game, action);
      console.log(`${opponent?.name} ${describeAction(action)}.`);
    }
    await this.#show(this.#game);
  }

  async #show(game: Game): Promise<void> {
    this.#game = game;
    this.#isRetry = false;
    console.log(`\n${drawTable(currentPosition(this.#game))}\n`);
    const result = describeResult(recordOf(this.#game));
    if (!result) return;
    console.log(`${result.headline}: ${result.how}.\n${formatRecord(recordOf(this.#game))}`);
    await this.#coach.review(this.#game);
  }

  #replaceWith(game: Game): Promise<void> {
    this.#earlier.push(this.#game);
    return this.#show(game);
  }

  #back(): Promise<void> {
    const game = this.#earlier.pop();
    if (!game) throw new InputError('there is no earlier game');
    // The game that is left joins the far end, so that "back" comes round to it.
    this.#earlier.unshift(this.#game);
    return this.#show(game);
  }

  async #act(actions: readonly number[]): Promise<void> {
    if (isComputersTurn(this.#game)) throw new InputError('it is not your turn');
    const games = [this.#game];
    for (const action of actions) {
      const game = games[games.length - 1];
      if (showsTheEnd(game)) throw new InputError('the game is over');
      if (isComputersTurn(game)) throw new InputError('your turn ends when you give a piece');
      play(currentPosition(game), action);
      games.push(withAction(game, action));
    }
    const isRetry = this.#isRetry;
    if (isRetry) for (const [index, action] of actions.entries()) await this.#coach.judge(games[index], action);
    await this.#goOnFrom(games[actions.length]);
    this.#isRetry = isRetry && !actions.some(isGive);
  }

  #why(actions: readonly number[]): Promise<void> {
    if (actions.length !== 1) throw new InputError('name one cell or piece, as in "why b2"');
    return this.#coach.why(this.#game, actions[0]);
  }

  #undo(): Promise<void> {
    const game = undone(this.#game);
    if (!game) throw new InputError('there is nothing to undo');
    return this.#goOnFrom(game);
  }

  async #retry(): Promise<void> {
    const mistake = await this.#coach.lastMistake(this.#game);
    if (!mistake) throw new InputError('you have made no mistake to go back to');
    await this.#replaceWith({ ...this.#game, shown: mistake.index });
    this.#isRetry = true;
  }

  async #load(records: readonly GameRecord[]): Promise<void> {
    if (records.length === 1) return this.#open(records[0]);
    for (const [index, record] of records.entries())
      console.log(`${String(index + 1).padStart(4)}  ${summarize(record)}`);
    this.#choices = records;
  }

  #pick(number: number): Promise<void> {
    const record = this.#choices[requireInteger('the number of the game', number, 1, this.#choices.length) - 1];
    this.#choices = [];
    return this.#open(record);
  }

  #open(record: GameRecord): Promise<void> {
    const { rules, opponent } = this.#setting;
    if (record.start.rules !== rules) throw new InputError(`that game needs "play --rules ${record.start.rules}"`);
    const game = gameOf(record, opponent ? [opponent] : []);
    if (!opponent || game.computer || showsTheEnd(game)) return this.#replaceWith(game);
    // The opponent did not play those moves, so it meets the person in a game of their own.
    this.#earlier.push(this.#game);
    if (record.actions.length > 0) {
      this.#earlier.push(game);
      console.log('A new game begins where that one stopped. "back" shows it as it was.');
    }
    return this.#goOnFrom(gameFrom(currentPosition(game), opponent));
  }
}
