// The features of the turns network; facts.ts explains the words. After a change, run `npm run vocabulary`.
import { type Rules, traitsOf } from '../../../../env/rules.ts';
import {
  ALWAYS,
  CELLS,
  type Count,
  type Domain,
  EMPTY_CELLS,
  type Feature,
  feature,
  fixed,
  ifElse,
  type Member,
  only,
  over,
  PIECES,
  PIECES_LEFT,
  per,
  related,
  TRAITS,
} from './counting.ts';
import { type Facts, factsOf, lacking, piecesWith } from './facts.ts';

const POSITION: Domain = { size: 1 };
const PAIRS = Array.from({ length: TRAITS.size }, (_, second) =>
  Array.from({ length: second }, (_, first) => [first, second]),
).flat();
const TRAIT_PAIRS: Domain = { size: PAIRS.length };

/** 0, 1 or 2: in neither set, in the first alone, or in both. */
function levelOf(member: Member, once: Count, twice: Count): readonly [Count, number] {
  return [once.has(member).plus(twice.has(member)), 2];
}

function traitFeatures({ trait, traits, cells, safe }: Facts): Feature[] {
  const view = per(TRAITS, (each) => {
    const { hotCells, warmCells } = trait(each);
    const isHot = hotCells.isAny();
    const safeWith = safe.and(piecesWith(each));
    return {
      isHot,
      isLive: isHot.or(warmCells.isAny()),
      // The pieces that would be safe if this trait were blocked, or that would stay so if it were heated.
      atStake: ifElse(
        isHot,
        lacking(traits.hot.without(only(each))).and(piecesWith(each)),
        safe.without(safeWith),
      ).size(),
      carriers: ifElse(isHot, PIECES_LEFT.and(piecesWith(each)), safeWith).size(),
      // 0: warm but no safe piece has it; 1: can be heated; 2 and 3: hot on one cell, and on more.
      urgency: ifElse(isHot, hotCells.size().atMost(2).plus(1), safeWith.isAny().asCount()),
      cells: ifElse(isHot, hotCells, warmCells),
    };
  });
  return [
    feature('trait', TRAITS, (each) => ({
      present: view(each).isLive.or(trait(each).coolLines.exceeds(0)),
      fields: {
        hotCells: [trait(each).hotCells.size(), 2],
        warmLines: [trait(each).warmLines, 3],
        coolLines: [trait(each).coolLines, 2],
        atStake: [view(each).atStake, 8],
        carriers: [view(each).carriers, 6],
      },
    })),
    feature("trait's cells", TRAITS, (each) => {
      const { hotCells, warmCells, coolCells, forkCells } = trait(each);
      const opposite = view(related(TRAITS, each, (bit) => bit ^ 4));
      return {
        present: view(each).isLive,
        fields: {
          hotCells: [hotCells.size(), 2],
          canFork: forkCells.isAny(),
          warmAndCool: [warmCells.and(coolCells).size(), 2],
          warmOnThreats: [warmCells.and(cells.hot).size(), 2],
          opposite: [opposite.isLive.plus(opposite.isHot), 2],
          oddAtStake: view(each).atStake.isOdd(),
          openings: [ifElse(view(each).isHot, hotCells.and(cells.warm).size(), view(each).carriers), 2],
        },
      };
    }),
    feature('pair of traits', TRAIT_PAIRS, (pair) => {
      const [one, other] = [0, 1].map((side) => related(TRAITS, pair, (number) => PAIRS[number][side]));
      const [a, b] = [view(one), view(other)];
      const swapped = b.urgency.exceeds(a.urgency);
      const first = ifElse(swapped, piecesWith(other), piecesWith(one));
      const second = ifElse(swapped, piecesWith(one), piecesWith(other));
      const otherwiseSafe = lacking(traits.hot.without(only(one)).without(only(other)));
      const withFirst = otherwiseSafe.and(first);
      const sameCells = a.cells.without(b.cells).or(b.cells.without(a.cells)).isEmpty();
      return {
        present: a.isLive.and(b.isLive),
        fields: {
          firstUrgency: [ifElse(swapped, b.urgency, a.urgency), 3],
          secondUrgency: [ifElse(swapped, a.urgency, b.urgency), 3],
          opposites: fixed('flag', pair, (number) => Number(PAIRS[number][1] - PAIRS[number][0] === 4)),
          sharedCells: [a.cells.and(b.cells).isAny().plus(sameCells), 2],
          withNeither: [otherwiseSafe.without(first).without(second).size(), 4],
          // Where the two are equally urgent, only what does not depend on their order may count.
          withFirst: [ifElse(a.urgency.equals(b.urgency), withFirst.and(second), withFirst.without(second)).size(), 4],
        },
      };
    }),
  ];
}

function cellFeatures({ trait, traits, cells, safe }: Facts): Feature[] {
  const heatable = over(TRAITS, (each) => ({ traits: only(each).when(safe.and(piecesWith(each)).isAny()) })).traits;
  const view = per(
    CELLS,
    (cell) => {
      const here = over(TRAITS, (each) => ({
        hot: only(each).when(trait(each).hotCells.has(cell)),
        warm: only(each).when(trait(each).warmCells.has(cell)),
      }));
      const stayHot = traits.hot.without(here.hot).or(traits.unblockable);
      return { warm: here.warm, newlyHot: here.warm.without(stayHot), safeIfBlocked: lacking(stayHot) };
    },
    EMPTY_CELLS,
  );
  return [
    feature('empty cell', CELLS, (cell) => ({
      present: EMPTY_CELLS.has(cell),
      fields: {
        threatened: cells.hot.has(cell),
        traitsToHeat: [view(cell).newlyHot.size(), 4],
        piecesFreed: [view(cell).safeIfBlocked.without(safe).size(), 8],
        quietPieces: [safe.without(view(cell).warm.piecesWithAny()).size(), 8],
        oddSafe: safe.size().isOdd(),
      },
    })),
    feature('heating a cell', CELLS, (cell) => {
      const { newlyHot, safeIfBlocked } = view(cell);
      const options = newlyHot.and(heatable);
      // By the number of pieces that stay safe once the trait is heated here.
      const odd = options.and(safeIfBlocked.traitsOddlyLacked());
      const none = options.and(safeIfBlocked.traitsOfAll());
      const { forking } = over(TRAITS, (each) => ({ forking: only(each).when(trait(each).forkCells.has(cell)) }));
      return {
        present: EMPTY_CELLS.has(cell),
        fields: {
          threatened: cells.hot.has(cell),
          leavesOdd: [odd.size(), 2],
          leavesEven: [options.without(odd).without(none).size(), 2],
          leavesNone: none.isAny(),
          forks: [options.and(forking).isAny().plus(odd.and(forking).isAny()), 2],
          coolLines: levelOf(cell, cells.cool, cells.twiceCool),
          warmLines: levelOf(cell, cells.warm, cells.twiceWarm),
          canStayQuiet: safe.without(newlyHot.piecesWithAny()).isAny(),
        },
      };
    }),
    feature('threatened cell', CELLS, (cell) => {
      const { warm, safeIfBlocked } = view(cell);
      const heating = warm.piecesWithAny();
      return {
        present: cells.hot.has(cell),
        fields: {
          safeIfBlocked: [safeIfBlocked.size(), 8],
          heatingBlockers: [safe.and(heating).size(), 3],
          safeIfHeated: [safeIfBlocked.without(heating).size(), 4],
        },
      };
    }),
  ];
}

function lineFeatures({ lines, line, trait, traits, cells, safe }: Facts, oddTraits: Count): Feature[] {
  return [
    feature('warm line', lines, (each) => {
      const { open, warm } = line(each);
      const notYetHot = warm.without(traits.hot);
      return {
        present: warm.isAny(),
        fields: {
          oddTraits: [notYetHot.and(oddTraits).size(), 2],
          evenTraits: [notYetHot.without(oddTraits).size(), 2],
          hotElsewhere: warm.and(traits.hot).isAny(),
          threatenedCells: [open.and(cells.hot).size(), 2],
          crossings: [open.and(cells.twiceWarm).size(), 2],
          blockers: [safe.without(warm.piecesWithAny()).size(), 5],
        },
      };
    }),
    feature('cool line', lines, (each) => {
      const { open, cool } = line(each);
      const { warmAlike } = over(TRAITS, (own) => ({ warmAlike: trait(own).warmCells.when(cool.has(own)) }));
      const notYetHot = cool.without(traits.hot);
      return {
        present: cool.isAny(),
        fields: {
          hotTraits: [cool.and(traits.hot).size(), 3],
          warmTraits: [notYetHot.and(traits.warm).size(), 3],
          warmCells: [open.and(cells.warm).size(), 2],
          warmAlike: [open.and(warmAlike).size(), 2],
          threatened: open.and(cells.hot).isAny(),
          oddTraits: [notYetHot.and(oddTraits).size(), 2],
        },
      };
    }),
  ];
}

function safePiece({ trait, traits, safe }: Facts, oddTraits: Count): Feature {
  return feature('safe piece', PIECES, (piece) => {
    const warm = fixed(TRAITS, piece, traitsOf).and(traits.warm);
    const { heats } = over(TRAITS, (each) => ({ heats: trait(each).warmCells.when(warm.has(each)) }));
    return {
      present: safe.has(piece),
      fields: {
        oddTraits: [warm.and(oddTraits).size(), 4],
        evenTraits: [warm.without(oddTraits).size(), 4],
        quietCells: [EMPTY_CELLS.without(heats).size(), 4],
        unlikePieces: [safe.without(warm.piecesWithAny()).size(), 6],
        oddSafe: safe.size().isOdd(),
      },
    };
  });
}

const defined: Partial<Record<Rules, readonly Feature[]>> = {};

function define(facts: Facts): Feature[] {
  // The traits that leave an odd number of safe pieces when they are heated.
  const oddTraits = facts.safe.traitsOddlyLacked();
  return [
    feature('stage', POSITION, () => ({
      present: ALWAYS,
      fields: { emptyCells: [EMPTY_CELLS.size(), 15], safePieces: [facts.safe.size(), 12] },
    })),
    ...traitFeatures(facts),
    ...cellFeatures(facts),
    ...lineFeatures(facts, oddTraits),
    safePiece(facts, oddTraits),
  ];
}

export function featuresOf(rules: Rules): readonly Feature[] {
  defined[rules] ??= define(factsOf(rules));
  return defined[rules];
}
