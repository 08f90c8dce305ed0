// A particle is a set of columns that hold one momentum: a lepton's, a jet's or the missing one. Users know it as an object,
// a word that the code keeps for the rows of `Analysis.objects`.
import { z } from 'zod';
import { InputError, parseInput } from './errors.ts';
import { quoteName } from './expressions.ts';

export const COMPONENTS = ['pt', 'eta', 'phi', 'mass', 'px', 'py', 'pz', 'energy'] as const;
export type Component = (typeof COMPONENTS)[number];

export const MAX_LEADING = 8;

export const particleSchema = z.object({
  name: z.string().min(1),
  columns: z.partialRecord(z.enum(COMPONENTS), z.string()),
  /** Where its columns are lists, this many of their first elements are used. */
  leading: z.int().min(1).max(MAX_LEADING).optional(),
  /** `on` uses it if its values look like a momentum, and `always` whatever they look like. */
  use: z.enum(['on', 'off', 'always']).default('on'),
});
export type Particle = z.infer<typeof particleSchema>;

export interface FoundParticle extends Particle {
  /** It is set exactly where its columns are lists. */
  leading?: number;
  /** These lists describe the same elements, such as by a b-tag or an isolation. */
  tags: string[];
  /** Why it cannot be used, as a sentence. */
  problem: string | null;
}

/** The particles as a search would take them, and the columns that a correction may choose from. */
export interface ParticleView {
  particles: FoundParticle[];
  numbers: string[];
  lists: string[];
}

export const isUsed = ({ use, problem }: FoundParticle): boolean => use !== 'off' && problem === null;

/** Says why some particles, or all, go unused. */
export function particleNotes(particles: FoundParticle[]): string[] {
  const refused = particles.filter(({ use, problem }) => use !== 'off' && problem !== null);
  if (particles.some(isUsed))
    return refused.map(({ name, problem }) => `The object ${name} is not used. ${problem}`);
  const none =
    particles.length > 0
      ? 'Every object is turned off.'
      : 'No features are named as pT and φ, or as px and py.';
  return [
    `With no objects to use, only ratios, differences, sums and products are tried. ${refused.at(0)?.problem ?? none}`,
  ];
}

export const isPolar = ({ columns }: Particle): boolean =>
  columns.pt !== undefined && columns.phi !== undefined;

export const isMissingMomentum = (name: string): boolean =>
  /(?<!geo|para|sym|dia)met(?!a|ric)|miss/i.test(name);

/** One element of a list, or else the column itself, as an expression reads it. */
export const readOf = (column: string, index?: number): string =>
  index === undefined ? quoteName(column) : `${quoteName(column)}[${index}]`;

/** The scalar sum of the pT of all the elements of a particle whose columns are lists. */
export function sumOfPt(particle: Particle): string {
  const { pt = '', px = '', py = '' } = particle.columns;
  return isPolar(particle) ? `Sum$(${readOf(pt)})` : `Sum$(hypot(${readOf(px)}, ${readOf(py)}))`;
}

export const countOf = ({ columns }: Particle): string =>
  `Length$(${readOf(columns.phi ?? columns.px ?? '')})`;

/** Every number that formulas take from a particle's lists. */
export function listReadsOf(particle: FoundParticle): string[] {
  const { columns, tags, leading } = particle;
  if (leading === undefined) return [];
  const lists = [...Object.values(columns), ...tags];
  return [
    ...lists.flatMap((list) => Array.from({ length: leading }, (_, index) => readOf(list, index))),
    ...tags.flatMap((list) => [`Max$(${readOf(list)})`, `Sum$(${readOf(list)})`]),
    sumOfPt(particle),
    countOf(particle),
  ];
}

/** Reads NAME=off, or NAME=pt:COLUMN,eta:COLUMN,… with an optional leading:N, off or always. */
export function parseParticle(text: string, spelling: string): Particle {
  const [, name, rest = ''] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  const particle: Particle = { name, columns: {}, use: 'on' };
  for (const piece of rest.split(',').map((own) => own.trim())) {
    const [, key, value] = /^(\w+):(.+)$/.exec(piece) ?? [];
    const component = COMPONENTS.find((known) => known === key);
    if (component) particle.columns[component] = value;
    else if (key === 'leading') particle.leading = Number(value);
    else if (piece === 'on' || piece === 'off' || piece === 'always') particle.use = piece;
    else {
      throw new InputError(
        `${spelling} takes NAME=off or NAME=pt:COLUMN,eta:COLUMN,… with any of ${COMPONENTS.join(', ')} and leading, not "${text}".`,
      );
    }
  }
  return parseInput(particleSchema, particle, spelling);
}

export function particleText({ name, columns, leading, use }: Particle): string {
  const pieces = Object.entries({ ...columns, ...(leading && { leading }) }).map((pair) => pair.join(':'));
  return `${name}=${[...pieces, ...(use === 'on' && pieces.length > 0 ? [] : [use])].join()}`;
}
