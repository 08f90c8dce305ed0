// A score is flat in a variable if the efficiency of a cut on it does not depend on that variable.
import { z } from 'zod';

export const FLAT_CLASSES = ['background', 'signal', 'both'] as const;
export const DEFAULT_STRENGTH = 1;
export const MAX_STRENGTH = 1000;
export const MAX_FLAT_VARIABLES = 2;

export const flatSchema = z.object({
  variables: z
    .array(z.string())
    .min(1)
    .max(MAX_FLAT_VARIABLES, 'A score can be flat in at most two variables.')
    .refine((names) => new Set(names).size === names.length, 'Choose two different variables.'),
  classes: z.enum(FLAT_CLASSES).default('background'),
  /** How much flatness counts against separation. With 0 nothing is corrected. */
  strength: z.number().min(0).max(MAX_STRENGTH).default(DEFAULT_STRENGTH),
});
export type Flat = z.infer<typeof flatSchema>;

/** The classes, in the order of their labels. */
export const CLASS_OF_LABEL = ['background', 'signal'] as const;
export type ClassName = (typeof CLASS_OF_LABEL)[number];

export const flatClasses = ({ classes }: Pick<Flat, 'classes'>): ClassName[] =>
  classes === 'both' ? [...CLASS_OF_LABEL] : [classes];

export const isFlatIn = (flat: Flat | null, variable: string, group: ClassName): boolean =>
  flat !== null && flat.variables.includes(variable) && flatClasses(flat).includes(group);

/** The review looks at these columns: the spectators, and those that the score is to be flat in. */
export const reviewedColumns = ({
  spectators,
  flat,
}: {
  spectators: string[];
  flat: Flat | null;
}): string[] => [...new Set([...spectators, ...(flat?.variables ?? [])])];

/** Asks for one more variable or class. A third variable takes the place of the first. */
export function alsoFlatIn(flat: Flat | null, variable: string, group: ClassName): Flat {
  if (!flat) return { variables: [variable], classes: group, strength: DEFAULT_STRENGTH };
  return {
    ...flat,
    variables: [...new Set([...flat.variables, variable])].slice(-MAX_FLAT_VARIABLES),
    classes: flat.classes === group ? group : 'both',
  };
}
