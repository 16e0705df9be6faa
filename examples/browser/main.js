import * as quarto from 'quarto-zero/browser';

const bot = await quarto.loadBot('model/');

async function show(position) {
  const result = quarto.outcome(position);
  const verdict = { 0: 'You won', 1: 'The bot won', draw: 'A draw' }[result] ?? '';
  document.querySelector('#board').textContent = `${quarto.formatPosition(position).replaceAll('/', '\n')}\n${verdict}`;
  document.querySelector('#choices').replaceChildren();
  if (verdict) return;
  if (quarto.sideToAct(position) === 1) return show(quarto.play(position, await bot.move(position)));
  for (const action of quarto.legalActions(position)) {
    const button = document.createElement('button');
    button.textContent = quarto.actionName(action);
    button.onclick = () => show(quarto.play(position, action));
    document.querySelector('#choices').append(button);
  }
}

show(quarto.emptyPosition(bot.rules));
