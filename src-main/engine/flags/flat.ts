// The flags of a flat score.
import { DEFAULT_STRENGTH, FLAT_CLASSES, MAX_STRENGTH } from '../../contract/flat.ts';
import { flag, type Flags, numberBetween, type ValuesOf } from './flag.ts';

export const flatFlags = {
  flatIn: flag('<columns...>', 'train a score that does not depend on these one or two variables', {
    print: ({ analysis }) => analysis.flat?.variables,
  }),
  flatClass: flag('<class>', 'whose efficiency is flat in them (default: background)', {
    choices: FLAT_CLASSES,
    print: ({ analysis }) => analysis.flat?.classes,
  }),
  flatStrength: flag('<x>', `how much flatness counts against separation (default: ${DEFAULT_STRENGTH})`, {
    parse: numberBetween(0, MAX_STRENGTH),
    print: ({ analysis }) => analysis.flat?.strength,
  }),
} as const satisfies Flags;
export type FlatFlags = ValuesOf<typeof flatFlags>;
