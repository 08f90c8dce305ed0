// The flags that ask for a model by categories, or for one model of all the signal's hypotheses.
import type { Category } from '../../contract/analysis.ts';
import { categoryNames } from '../../contract/routing.ts';
import { type Action, flag, type Flags, InvalidValue, type Pair, parsePair, printPairs } from './flag.ts';

/** Reads `NAME=X,Y`. */
export function parseValues(text: string, spelling: string): { name: string; values: number[] } {
  const [name, list] = parsePair(text, spelling);
  const values = list.split(',').map((word) => (word.trim() === '' ? NaN : Number(word)));
  if (values.every((value) => Number.isFinite(Math.fround(value)))) return { name, values };
  throw new InvalidValue('It must be NAME=X, or NAME=X,Y for several numbers.');
}

const printOwn =
  (words: (own: Category['own'][number]) => string[]) =>
  ({ events }: Action): string[] => {
    if (!events?.category) return [];
    const { column, own } = events.category;
    const { of } = categoryNames(events, column);
    return own.flatMap((it) => words(it).map((word) => `${of(it.value)}=${word}`));
  };

const ofCategory = { repeated: true, parse: parsePair } as const;

export const routingFlags = {
  category: flag('<expression>', 'train one model for each value of this', {
    print: ({ events }) => events?.category?.column,
  }),
  categoryFeatures: flag('<value=columns>', 'the features of one category, with commas between', {
    ...ofCategory,
    print: printOwn(({ features }) => (features ? [features.join()] : [])),
  }),
  categoryModel: flag('<value=name>', 'the learner of one category', {
    ...ofCategory,
    print: printOwn(({ choice }) => (choice ? [choice.learner] : [])),
  }),
  categorySet: flag('<value=name=x>', 'a setting of one category, such as 1=depth=3', {
    repeated: true,
    parse(text, spelling): Pair<Pair> {
      const [value, setting] = parsePair(text, spelling);
      return [value, parsePair(setting, spelling)];
    },
    print: printOwn(({ choice }) => printPairs(choice?.settings)),
  }),
  parameter: flag(
    '<name>',
    'train one model for all signals: a column or constant of theirs, or a name for the number in their names',
    { print: ({ events }) => events?.parameter?.name },
  ),
  at: flag('<name=x>', 'the value of that parameter to judge it at (default: the middle one)', {
    parse: parseValues,
    print: () => null,
  }),
} as const satisfies Flags;
