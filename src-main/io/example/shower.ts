import { randomNormal, randomPoisson } from 'd3-random';
import type { Random } from '../../numerics/random.ts';

export const JET_RADIUS = 0.4;

export interface Constituent {
  /** In GeV. */
  pt: number;
  /** From the jet's axis. */
  eta: number;
  phi: number;
  kind: 'charged' | 'photon' | 'neutral';
  charge: number;
}

// A gluon radiates C_A / C_F = 9/4 times as much as a quark. The other numbers are chosen to look plausible.
const QUARK_COLOUR_FACTOR = 4 / 3;
const GLUON_COLOUR_FACTOR = 3;
/** Larger than the real one, as only the leading parton radiates here. */
const STRONG_COUPLING = 0.33;
/** In GeV. Softer emissions, relative to their parent, are not resolved. */
const CUTOFF = 0.6;
const PILEUP_PARTICLES_PER_VERTEX = 0.15;

type Parton = Pick<Constituent, 'pt' | 'eta' | 'phi'>;

/** Makes the constituents of toy jets: soft and collinear emissions, split into hadrons, plus pile-up. */
export function jetMaker(random: Random): (quark: boolean, pt: number, vertices: number) => Constituent[] {
  const normal = randomNormal.source(random)();
  const poisson = randomPoisson.source(random);

  function displaced(from: Parton, pt: number, angle: number): Parton {
    const direction = 2 * Math.PI * random();
    return { pt, eta: from.eta + angle * Math.cos(direction), phi: from.phi + angle * Math.sin(direction) };
  }

  /** Emissions are uniform over the Lund triangle, in the logarithms of momentum share and angle. */
  function radiate(quark: boolean, pt: number): Parton[] {
    const core = { pt, eta: 0, phi: 0 };
    const side = Math.log((pt * JET_RADIUS) / CUTOFF);
    const density = (2 * STRONG_COUPLING * (quark ? QUARK_COLOUR_FACTOR : GLUON_COLOUR_FACTOR)) / Math.PI;
    const partons = [core];
    for (let count = poisson(density * side ** 2)(); count > 0; count--) {
      const [low, high] = [random(), random()].sort((a, b) => a - b);
      const emitted = 0.3 * core.pt * Math.exp(-side * low);
      core.pt -= emitted;
      partons.push(displaced(core, emitted, JET_RADIUS * Math.exp(-side * (high - low))));
    }
    return partons;
  }

  function particle({ pt, eta, phi }: Parton): Constituent {
    const draw = random();
    const kind = draw < 0.6 ? 'charged' : draw < 0.87 ? 'photon' : 'neutral';
    return { pt, eta, phi, kind, charge: kind === 'charged' ? Math.sign(random() - 0.5) : 0 };
  }

  function hadronise(parton: Parton): Constituent[] {
    const count = 1 + poisson(0.5 * Math.log1p(parton.pt))();
    const shares = Array.from({ length: count }, () => 0.01 - Math.log(1 - random()));
    const total = shares.reduce((sum, share) => sum + share);
    return shares.map((share) => {
      const pt = (parton.pt * share) / total;
      return particle(displaced(parton, pt, Math.abs(normal()) * (0.015 + 0.3 / (pt + 2))));
    });
  }

  return (quark, pt, vertices) => {
    const pileup = Array.from({ length: poisson(PILEUP_PARTICLES_PER_VERTEX * vertices)() }, () =>
      particle(
        displaced({ pt, eta: 0, phi: 0 }, 0.3 - Math.log(1 - random()), JET_RADIUS * Math.sqrt(random())),
      ),
    );
    return [...radiate(quark, pt).flatMap(hadronise), ...pileup]
      .filter(({ eta, phi }) => eta ** 2 + phi ** 2 < JET_RADIUS ** 2)
      .sort((a, b) => b.pt - a.pt);
  };
}
