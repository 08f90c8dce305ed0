// Toy collisions after Baldi, Sadowski and Whiteson (2014): a cascade of Higgs bosons against top pairs, both to ℓν jj bb.
import { range } from 'd3-array';
import { randomNormal } from 'd3-random';
import { randomStream } from '../../../src-main/numerics/random.ts';

type Momentum = [e: number, x: number, y: number, z: number];

const added = (...all: Momentum[]) => range(4).map((k) => all.reduce((sum, p) => sum + p[k], 0)) as Momentum;
const ptOf = ([, x, y]: Momentum) => Math.hypot(x, y);
const phiOf = ([, x, y]: Momentum) => Math.atan2(y, x);
const directionOf = (p: Momentum) => [ptOf(p), Math.asinh(p[3] / ptOf(p)), phiOf(p)];

function massOf(...all: Momentum[]): number {
  const [e, x, y, z] = added(...all);
  return Math.sqrt(Math.max(e * e - x * x - y * y - z * z, 0));
}

function momentum(mass: number, pt: number, rapidity: number, phi: number): Momentum {
  const mt = Math.hypot(mass, pt);
  return [mt * Math.cosh(rapidity), pt * Math.cos(phi), pt * Math.sin(phi), mt * Math.sinh(rapidity)];
}

/** Each event has the pT, η and φ of a lepton and four jets, the jets' b-tags, the missing momentum, and seven masses. */
export function collisions(events: number, seed: number): { columns: Float32Array[]; labels: Uint8Array } {
  const random = randomStream(seed, 'collisions');
  const normal = randomNormal.source(random)();
  const falling = (mean: number) => -mean * Math.log(1 - random());
  const azimuth = () => Math.PI * (2 * random() - 1);

  /** It is isotropic in the parent's frame. */
  function decay(parent: Momentum, first: number, second: number): [Momentum, Momentum] {
    const mass = massOf(parent);
    const energy = (mass * mass + first * first - second * second) / (2 * mass);
    const size = Math.sqrt(Math.max(energy * energy - first * first, 0));
    const [cos, phi] = [2 * random() - 1, azimuth()];
    const across = size * Math.sqrt(1 - cos * cos);
    const rest = [0, across * Math.cos(phi), across * Math.sin(phi), size * cos];
    const along = rest[1] * parent[1] + rest[2] * parent[2] + rest[3] * parent[3];
    const push = (along / (parent[0] + mass) + energy) / mass;
    const one = rest.map((own, k) =>
      k ? own + push * parent[k] : (energy * parent[0] + along) / mass,
    ) as Momentum;
    return [one, parent.map((whole, k) => whole - one[k]) as Momentum];
  }

  /** Gives two W bosons and two b quarks. */
  function hardProcess(isSignal: boolean): Momentum[] {
    const mass = isSignal ? 415 + falling(45) : 350 + falling(75) + falling(60);
    const system = momentum(mass, falling(45), (isSignal ? 0.7 : 0.8) * normal(), azimuth());
    if (isSignal) {
      const [w, charged] = decay(system, 80.4, 325);
      const [other, higgs] = decay(charged, 80.4, 125);
      return [w, other, ...decay(higgs, 0, 0)];
    }
    const [[w, b], [other, antiB]] = decay(system, 173, 173).map((top) => decay(top, 80.4, 0));
    return [w, other, b, antiB];
  }

  function observed(isSignal: boolean): number[] {
    const [first, second, ...bs] = hardProcess(isSignal);
    const [leptonic, hadronic] = random() < 0.5 ? [first, second] : [second, first];
    const [lepton, neutrino] = decay(leptonic, 0, 0);
    const radiated = range(2).map(() => momentum(0, falling(35), 1.3 * normal(), azimuth()));
    const jets = [...bs, ...decay(hadronic, 0, 0), ...radiated]
      .map((parton, index) => {
        const response = Math.exp(0.2 * normal());
        const tag = Number(random() < (index < 2 ? 0.55 : 0.12));
        return { p: parton.map((part) => response * part) as Momentum, tag };
      })
      .sort((a, b) => ptOf(b.p) - ptOf(a.p))
      .slice(0, 4);
    const [x, y] = [1, 2].map((k) => neutrino[k] + 20 * normal());
    const missing: Momentum = [Math.hypot(x, y), x, y, 0];
    const [b1, b2, j1, j2] = jets.toSorted((a, b) => b.tag - a.tag).map(({ p }) => p);
    return [
      ...directionOf(lepton),
      ...[ptOf(missing), phiOf(missing)],
      ...jets.flatMap(({ p, tag }) => [...directionOf(p), tag]),
      ...[massOf(j1, j2), massOf(j1, j2, b1), massOf(lepton, missing), massOf(b2, lepton, missing)],
      ...[massOf(b1, b2), massOf(j1, j2, b1, b2), massOf(j1, j2, b1, b2, lepton, missing)],
    ];
  }

  const labels = new Uint8Array(events).map(() => Number(random() < 0.5));
  const columns = range(28).map(() => new Float32Array(events));
  labels.forEach((label, row) => observed(label === 1).forEach((value, k) => (columns[k][row] = value)));
  return { columns, labels };
}
