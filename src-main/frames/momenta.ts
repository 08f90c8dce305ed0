// A name may promise a momentum that the values do not keep: public tables are often rescaled.
import { extent, median, range } from 'd3-array';
import { format } from 'd3-format';
import { type Component, type FoundParticle, isPolar, isUsed, readOf } from '../contract/particles.ts';
import { thinRows } from './sampling.ts';
import { allRows } from '../numerics/rows.ts';

const ROWS_CHECKED = 5000;
const TURN = 2 * Math.PI;
/** No detector sees beyond this. */
const MAX_ETA = 15;
/** GeV and MeV differ by more, and the objects of one analysis by less. */
const MAX_SCALE_RATIO = 200;

type Values = Partial<Record<Component, number[]>>;

const shown = format('.3~g');

/** The column that stands for a component in the check: itself, or a list's first element. */
export const checkedColumn = ({ leading }: FoundParticle, column: string): string =>
  leading === undefined ? column : readOf(column, 0);

function transverseOf(particle: FoundParticle, { pt = [], px = [], py = [] }: Values): number[] {
  return isPolar(particle) ? pt : px.map((x, at) => Math.hypot(x, py[at]));
}

function problemOf({ columns }: FoundParticle, values: Values): string | null {
  for (const [component, own] of Object.entries(values) as [Component, number[]][]) {
    const [low, high] = extent(own);
    if (low === undefined) continue;
    const runs = `${columns[component]} runs from ${shown(low)} to ${shown(high)}`;
    const count = own.filter(Number.isFinite).length;
    // A few events leave gaps at both ends of the circle.
    const fillsCircle = high - low > TURN * (0.9 - 12 / count) && high - low < TURN + 0.1;
    if (component === 'phi' && !fillsCircle) return `${runs}, so it is no azimuth in radians.`;
    if (component === 'pt' && low < 0) return `${runs}, so it is no transverse momentum.`;
    if (component === 'eta' && Math.max(-low, high) > MAX_ETA) return `${runs}, so it is no pseudorapidity.`;
    if (component === 'py' && count > 30 && (low >= 0 || high <= 0))
      return `${runs}, so it is no component of a momentum.`;
  }
  return null;
}

/** Whether most events have less energy than momentum, as when E is a transverse energy or a calorimeter's. */
function lacksEnergy(particle: FoundParticle, values: Values): boolean {
  const { energy = [], eta, pz = [] } = values;
  const pt = transverseOf(particle, values);
  const momentum = (at: number): number => (eta ? pt[at] * Math.cosh(eta[at]) : Math.hypot(pt[at], pz[at]));
  return (median(range(energy.length), (at) => energy[at] / momentum(at)) ?? 1) < 0.98;
}

/** Gives each particle the problem that its values show. `valuesOf` takes a `checkedColumn`. */
export function checkValues(
  particles: FoundParticle[],
  valuesOf: (column: string) => Float32Array,
): FoundParticle[] {
  const sampled = (particle: FoundParticle, column: string): number[] => {
    const all = valuesOf(checkedColumn(particle, column));
    return Array.from(thinRows(allRows(all.length), ROWS_CHECKED), (row) => all[row]);
  };
  const scales = new Map<string, number | undefined>();
  const checked = particles.map((particle) => {
    if (!isUsed(particle) || particle.use === 'always') return particle;
    const entries = Object.entries(particle.columns);
    const values: Values = Object.fromEntries(
      entries.map(([key, column]) => [key, sampled(particle, column)]),
    );
    const problem = problemOf(particle, values);
    if (problem === null)
      scales.set(particle.name, median(transverseOf(particle, values).filter((pt) => pt > 0)));
    const kept = entries.filter(([key]) => key !== 'energy' || !lacksEnergy(particle, values));
    return { ...particle, columns: Object.fromEntries(kept), problem };
  });

  const sorted = [...scales.values()].filter((scale) => scale !== undefined).sort((a, b) => a - b);
  const usual = sorted[sorted.length >> 1];
  return checked.map((particle) => {
    const scale = scales.get(particle.name) ?? usual;
    if (!(Math.max(scale / usual, usual / scale) > MAX_SCALE_RATIO)) return particle;
    const problem = `Its pT is about ${shown(scale)} and the others' ${shown(usual)}, so their units seem to differ.`;
    return { ...particle, problem };
  });
}
