// What the features are made of, in a position in which a piece is to be given.
// A line is hot, warm or cool for a trait when it lacks one, two or three pieces, all that it has share the trait,
// and enough such pieces are left. To heat a trait is to place it on a warm line, which makes that line hot.
import { maskOf } from '../../../../env/packed.ts';
import { LINES, type Rules, traitsOf } from '../../../../env/rules.ts';
import {
  CELLS,
  type Count,
  type Domain,
  EMPTY_CELLS,
  fixed,
  type Member,
  only,
  over,
  PIECES,
  PIECES_LEFT,
  per,
  sharedTraits,
  TRAITS,
  twice,
} from './counting.ts';

const SIXTEEN = Array.from({ length: 16 }, (_, number) => number);

export function piecesWith(trait: Member): Count {
  return fixed(PIECES, trait, (bit) => maskOf(SIXTEEN.filter((piece) => (traitsOf(piece) >> bit) & 1)));
}

/** The pieces left that have none of these traits. */
export function lacking(traits: Count): Count {
  return PIECES_LEFT.without(traits.piecesWithAny());
}

type Table<Name extends string> = (member: Member) => Readonly<Record<Name, Count>>;

export interface Facts {
  readonly lines: Domain;
  /** Its empty cells, and the traits for which it is hot, warm and cool. */
  readonly line: Table<'open' | 'hot' | 'warm' | 'cool'>;
  /** The empty cells of its hot, warm and cool lines; those on two warm lines; its numbers of lines. */
  readonly trait: Table<'hotCells' | 'warmCells' | 'coolCells' | 'forkCells' | 'warmLines' | 'coolLines'>;
  /** The traits that are hot, those that are hot on two cells so that no one piece blocks them, and the warm ones. */
  readonly traits: Readonly<Record<'hot' | 'unblockable' | 'warm', Count>>;
  /** The empty cells on a hot, warm or cool line, and on two such lines. */
  readonly cells: Readonly<Record<'hot' | 'warm' | 'twiceWarm' | 'cool' | 'twiceCool', Count>>;
  /** The pieces that can be given without losing at once. */
  readonly safe: Count;
}

export function factsOf(rules: Rules): Facts {
  const lines: Domain = { size: LINES[rules].length };
  const supplied = over(TRAITS, (each) => {
    const supply = PIECES_LEFT.and(piecesWith(each)).size();
    const [once, twice, thrice] = [0, 1, 2].map((pieces) => only(each).when(supply.exceeds(pieces)));
    return { once, twice, thrice };
  });
  const line = per(lines, (each) => {
    const open = EMPTY_CELLS.and(fixed(CELLS, each, (number) => maskOf(LINES[rules][number])));
    const [shared, missing] = [sharedTraits(each), open.size()];
    return {
      open,
      hot: shared.and(supplied.once).when(missing.equals(1)),
      warm: shared.and(supplied.twice).when(missing.equals(2)),
      cool: shared.and(supplied.thrice).when(missing.equals(3)),
    };
  });
  const trait = per(TRAITS, (subject) =>
    over(lines, (each) => {
      const { open, ...traits } = line(each);
      const [hot, warm, cool] = [traits.hot, traits.warm, traits.cool].map((set) => set.has(subject));
      const warmCells = open.when(warm);
      return {
        hotCells: open.when(hot),
        warmCells,
        coolCells: open.when(cool),
        forkCells: twice(warmCells),
        warmLines: warm.asCount(),
        coolLines: cool.asCount(),
      };
    }),
  );
  const traits = over(TRAITS, (each) => ({
    hot: only(each).when(trait(each).hotCells.isAny()),
    unblockable: only(each).when(trait(each).hotCells.size().exceeds(1)),
    warm: only(each).when(trait(each).warmCells.isAny()),
  }));
  const cells = over(lines, (each) => {
    const { open, ...traits } = line(each);
    const [hot, warm, cool] = [traits.hot, traits.warm, traits.cool].map((set) => open.when(set.isAny()));
    return { hot, warm, twiceWarm: twice(warm), cool, twiceCool: twice(cool) };
  });
  return { lines, line, trait, traits, cells, safe: lacking(traits.hot) };
}
