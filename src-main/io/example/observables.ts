import { sum } from 'd3-array';
import { type Constituent, JET_RADIUS } from './shower.ts';

/** Takes each observable of a jet in turn. Every jet gives the same names in the same order. */
export type Recorder = (group: string, name: string, value: number) => void;

const GROUPS: [string, (constituent: Constituent) => boolean][] = [
  ['all', () => true],
  ['charged', ({ kind }) => kind === 'charged'],
  ['neutral', ({ kind }) => kind !== 'charged'],
  ['photon', ({ kind }) => kind === 'photon'],
  ['hard', ({ pt }) => pt > 2],
  ['core', ({ eta, phi }) => eta ** 2 + phi ** 2 < 0.2 ** 2],
];

const THRESHOLDS = [0.5, 1, 3, 5, 10].map((pt) => ({ pt, name: `n_above_${String(pt).replace('.', 'p')}` }));
const RINGS = Array.from({ length: 8 }, (_, ring) => `ring_${ring + 1}`);
const LEADING = ['z_1', 'z_2', 'z_3'];
const ANGULARITIES = ['0p5', '1', '2'].flatMap((kappa) =>
  ['0p5', '1', '2', '3'].map((beta) => `lambda_${kappa}_${beta}`),
);

/** Sums of z^κ (ΔR/R)^β, from Larkoski, Thaler and Waalewijn, in the order of their names. */
function angularities(shares: number[], distances: number[]): number[] {
  const sums = ANGULARITIES.map(() => 0);
  shares.forEach((z, index) => {
    const angle = distances[index] / JET_RADIUS;
    const root = Math.sqrt(angle);
    for (let kappa = 0; kappa < 3; kappa++) {
      const weight = kappa === 0 ? Math.sqrt(z) : kappa === 1 ? z : z * z;
      sums[4 * kappa] += weight * root;
      sums[4 * kappa + 1] += weight * angle;
      sums[4 * kappa + 2] += weight * angle * angle;
      sums[4 * kappa + 3] += weight * angle * angle * angle;
    }
  });
  return sums;
}

/** The major and minor widths, with constituents weighted by pT². */
function axes(constituents: Constituent[]): [number, number] {
  let [etaEta, phiPhi, etaPhi, total] = [0, 0, 0, 0];
  for (const { pt, eta, phi } of constituents) {
    const weight = pt * pt;
    etaEta += weight * eta * eta;
    phiPhi += weight * phi * phi;
    etaPhi += weight * eta * phi;
    total += weight;
  }
  const split = Math.sqrt((etaEta - phiPhi) ** 2 + 4 * etaPhi ** 2);
  const width = (moment: number): number => Math.sqrt(Math.max(0, moment) / (2 * total));
  return [width(etaEta + phiPhi + split), width(etaEta + phiPhi - split)];
}

function measureGroup(group: string, constituents: Constituent[], jetPt: number, record: Recorder): void {
  // A shape is undefined where the group is empty.
  const shape = (name: string, value: number): void => record(group, name, constituents.length ? value : NaN);
  const sumPt = sum(constituents, ({ pt }) => pt);
  const shares = constituents.map(({ pt }) => pt / sumPt);
  const distances = constituents.map(({ eta, phi }) => Math.sqrt(eta * eta + phi * phi));

  record(group, 'multiplicity', constituents.length);
  for (const { name, pt: minPt } of THRESHOLDS)
    record(group, name, constituents.filter(({ pt }) => pt > minPt).length);
  record(group, 'sum_pt', sumPt);
  record(group, 'pt_fraction', sumPt / jetPt);
  shape('mean_pt', sumPt / constituents.length);
  const ptD = Math.sqrt(sum(shares, (z) => z ** 2));
  shape('ptD', ptD);
  shape('entropy', -sum(shares, (z) => z * Math.log(z)));
  LEADING.forEach((name, index) => shape(name, shares[index] ?? 0));
  shape('leading_dR', distances[0]);
  shape('mean_dR', sum(distances) / constituents.length);
  const width = sum(shares, (z, index) => z * distances[index]);
  shape('width', width);
  const [major, minor] = axes(constituents);
  shape('axis_major', major);
  shape('axis_minor', minor);
  const mass = sumPt * Math.sqrt(sum(shares, (z, index) => z * distances[index] ** 2));
  shape('mass', mass);
  angularities(shares, distances).forEach((value, index) => shape(ANGULARITIES[index], value));
  const rings = RINGS.map(() => 0);
  shares.forEach((z, index) => (rings[Math.floor((RINGS.length * distances[index]) / JET_RADIUS)] += z));
  RINGS.forEach((name, ring) => shape(name, rings[ring]));

  // Real ntuples repeat themselves: two exact duplicates, then monotone copies.
  record(group, 'n_constituents', constituents.length);
  shape('girth', width);
  record(group, 'log_multiplicity', Math.log1p(constituents.length));
  shape('log_width', Math.log(width));
  shape('log_axis_major', Math.log(major));
  shape('ptD_squared', ptD ** 2);
  shape('mass_squared', mass ** 2);
  shape('inverse_z_1', 1 / shares[0]);
}

/** Measures several groups of a jet's constituents, which are in order of falling pT. */
export function measureJet(constituents: Constituent[], record: Recorder): void {
  const jetPt = sum(constituents, ({ pt }) => pt);
  const jetCharge = sum(constituents, ({ pt, charge }) => charge * Math.sqrt(pt / jetPt));
  record('jet', 'charge', jetCharge);
  for (const [group, belongs] of GROUPS) measureGroup(group, constituents.filter(belongs), jetPt, record);
}
