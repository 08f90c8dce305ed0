// Finds particles by their columns' names. A name with φ or px in it is the anchor, and its fellows differ only in that word.
import { type Component, COMPONENTS, isMissingMomentum, type Particle } from '../../contract/particles.ts';
import { compact, spellingOf, vectorMember, wordsOf } from '../../selection/names.ts';

type Spellings = Partial<Record<Component, string[]>>;

const SCALARS = { mass: ['mass', 'm'], energy: ['energy', 'e', 'pe', 'en'] };

/** Each has an anchor, and the words of the other components, best first. The first of those must be there too. */
const FORMS: { component: Component; anchor: RegExp; others: Spellings; onlyMissing?: true }[] = [
  { component: 'phi', anchor: /phi/gi, others: { pt: ['pt', 'et', 'perp'], eta: ['eta'], ...SCALARS } },
  { component: 'px', anchor: /p_?x/gi, others: { py: ['py'], pz: ['pz'], ...SCALARS } },
  { component: 'phi', anchor: /phi/gi, others: { pt: ['', 'met', 'magnitude', 'mag'] }, onlyMissing: true },
  { component: 'px', anchor: /(?<!p_?)x/gi, others: { py: ['y'] }, onlyMissing: true },
];

const joined = (before: string, after: string): string =>
  [before, after]
    .map((piece) => piece.replace(/^[_.\s]+|[_.\s]+$/g, ''))
    .filter(Boolean)
    .join('_');

const inOrder = (columns: Particle['columns']): Particle['columns'] =>
  Object.fromEntries(COMPONENTS.filter((key) => key in columns).map((key) => [key, columns[key]]));

/** Drops a prefix that all share and that says nothing, as PRI_ in PRI_lep and PRI_met. */
function withoutPrefix(particles: Particle[]): Particle[] {
  const [prefix] = /^[^_.]+[_.]/.exec(particles.at(0)?.name ?? '') ?? [];
  const isShared = ({ name }: Particle): boolean =>
    name.startsWith(prefix as string) && /^\p{L}{2}/u.test(name.slice(prefix?.length));
  if (!prefix || particles.length < 2 || !particles.every(isShared)) return particles;
  return particles.map((particle) => ({ ...particle, name: particle.name.slice(prefix.length) }));
}

const MOMENTUM_WORDS: Partial<Record<string, string>> = { X: 'px', Y: 'py', Z: 'pz', T: 'e' };

/** Spells a member of a four-vector as a plain column would be. A bare `v.fX` may as well be a position. */
function flattened(name: string): string {
  const member = vectorMember(name);
  if (!member || name === `${member.vector}.fX`) return name;
  return `${member.vector}_${MOMENTUM_WORDS[member.component] ?? member.component}`;
}

/** The particles among columns that are all lists, or all numbers, in the order of the columns. */
export function particlesAmong(names: readonly string[]): Particle[] {
  const bySpelling = new Map(names.map((name) => [spellingOf(flattened(name)), name]));
  const found = new Map<string, Particle>();
  for (const column of names) {
    const flat = flattened(column);
    for (const { component, anchor, others, onlyMissing } of FORMS) {
      for (const { index, 0: word } of flat.matchAll(anchor)) {
        const [before, after] = [flat.slice(0, index), flat.slice(index + word.length)];
        const name = joined(before, after) || 'particle';
        const isMissing = isMissingMomentum(name);
        if (onlyMissing && !isMissing) continue;
        const fellow = (own: string): string | undefined =>
          [`${before}_${own}_${after}`, `${own}_${name}`, `${name}_${own}`]
            .map((spelt) => bySpelling.get(spellingOf(spelt)))
            .find((other) => other !== undefined);
        const columns: Particle['columns'] = {};
        for (const [other, words] of Object.entries(others) as [Component, string[]][]) {
          const match = words.map(fellow).find((own) => own !== undefined);
          if (match !== undefined) columns[other] = match;
        }
        if (!(Object.keys(others)[0] in columns)) continue;
        columns[component] = column;
        // Without a direction along the beam, a mass or an energy is of no use.
        if (!(columns.eta ?? columns.pz)) {
          delete columns.mass;
          delete columns.energy;
        }
        // Of a particle that is stored in both forms, the fuller is kept.
        const earlier = found.get(spellingOf(name));
        if (Object.keys(earlier?.columns ?? {}).length < Object.keys(columns).length)
          found.set(spellingOf(name), { name, columns: inOrder(columns), use: 'on' });
      }
    }
  }
  return withoutPrefix([...found.values()]);
}

const USUAL = /^(jet|j|bjet|lep|lepton|l|mu|muon|el|ele|electron|tau|ph|photon|gamma|met)s?$/;

/** Whether it is one of the usual objects of an analysis, and not a variant such as IsoTrack or CaloMET. */
export const isUsual = (name: string): boolean => USUAL.test(compact(name).replace(/\d+$/, ''));

/** Whether a list tells what kind of particle each element is. */
export const isTag = (name: string): boolean =>
  wordsOf(name).some((word) => /tag|^(iso|isolation|charge|mv|csv)$/.test(word));
