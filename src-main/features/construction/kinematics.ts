// The quantities that a physicist would make of particles.
import { range, sort } from 'd3-array';
import {
  type Component,
  countOf,
  type FoundParticle,
  isMissingMomentum,
  isPolar,
  readOf,
  sumOfPt,
} from '../../contract/particles.ts';
import { type Candidate, combinations } from './candidate.ts';

/** One momentum, with an expression for each component, whichever of them are stored. */
interface Body extends Record<Exclude<Component, 'mass'>, string> {
  name: string;
  particle: FoundParticle;
  index?: number;
  /** It is null where the energy is stored instead. */
  mass: string | null;
  /** Otherwise it has only a transverse momentum, and is taken to lie at η = 0. */
  hasEta: boolean;
}

/** Only so many of the bodies, the most often present first, are taken three and four at a time. */
const MAX_IN_TRIPLES = 9;
const MAX_IN_QUADRUPLES = 7;
/** A body that fewer events have cannot move the AUC. */
const MIN_PRESENCE = 0.01;

function bodyOf(particle: FoundParticle, index?: number): Body {
  const entries = Object.entries(particle.columns).map(([key, column]) => [key, readOf(column, index)]);
  const read: Partial<Record<Component, string>> = Object.fromEntries(entries);
  const { px = `${read.pt} * cos(${read.phi})`, py = `${read.pt} * sin(${read.phi})` } = isPolar(particle)
    ? {}
    : read;
  const { pt = `hypot(${px}, ${py})`, phi = `atan2(${py}, ${px})` } = read;
  const eta = read.eta ?? (read.pz ? `asinh(${read.pz} / ${pt})` : '0');
  const pz = read.pz ?? (read.eta ? `${pt} * sinh(${eta})` : '0');
  const momentum = read.eta ? `${pt} * cosh(${eta})` : read.pz ? `hypot(${pt}, ${pz})` : pt;
  const mass = read.mass ?? (read.energy ? null : '0');
  const energy = read.energy ?? (read.mass ? `hypot(${momentum}, ${mass})` : momentum);
  const name = index === undefined ? particle.name : `${particle.name}[${index}]`;
  return { name, particle, index, pt, eta, phi, mass, px, py, pz, energy, hasEta: eta !== '0' };
}

function quantity(name: string, symbol: string, of: { name: string }[], expression: string): Candidate {
  const names = of.map((own) => own.name);
  const title = names.length > 0 ? `${symbol}(${names.join(', ')})` : symbol;
  return { name: [name, ...names].join('_'), title, expression, depth: 1 };
}

function massOf(bodies: Body[]): string {
  return bodies.every(({ mass, particle }) => mass !== null && isPolar(particle))
    ? `invariantMass(${bodies.flatMap(({ pt, eta, phi, mass }) => [pt, eta, phi, mass]).join(', ')})`
    : `invariantMassXYZE(${bodies.flatMap(({ px, py, pz, energy }) => [px, py, pz, energy]).join(', ')})`;
}

/** With `orZero`, a body that an event lacks adds nothing, where otherwise the sum would be missing. */
function sumOf(bodies: Body[], component: 'px' | 'py' | 'pt' | 'energy', orZero = false): string {
  return bodies.map((body) => (orZero ? `Alt$(${body[component]}, 0)` : body[component])).join(' + ');
}

const ptOf = (bodies: Body[], orZero = false): string =>
  `hypot(${sumOf(bodies, 'px', orZero)}, ${sumOf(bodies, 'py', orZero)})`;

const deltaPhi = (a: string, b: string): string => `abs(deltaPhi(${a}, ${b}))`;

const transverseMass = (a: Body, b: Body): string => `transverseMass(${a.pt}, ${a.phi}, ${b.pt}, ${b.phi})`;

/** What is not yet a feature: the components that must be computed, and whatever is in a list. */
function ofOne(body: Body): Candidate[] {
  const { particle, index, pt, eta, mass, hasEta } = body;
  const isListed = index !== undefined;
  return [
    (isListed || !isPolar(particle)) && quantity('pt', 'pT', [body], pt),
    hasEta && quantity('abs_eta', '|η|', [body], `abs(${eta})`),
    hasEta &&
      (mass === null || (isListed && mass !== '0')) &&
      quantity('m', 'm', [body], mass ?? massOf([body])),
    ...particle.tags.map((tag) => quantity(`${tag}_${index}`, `${tag}[${index}]`, [], readOf(tag, index))),
  ].filter((candidate) => candidate !== false);
}

function ofList(particle: FoundParticle): Candidate[] {
  return [
    quantity('n', 'number', [particle], countOf(particle)),
    quantity('sum_pt', 'ΣpT', [particle], sumOfPt(particle)),
    ...particle.tags.flatMap((name) => [
      quantity('max', 'max', [{ name }], `Max$(${readOf(name)})`),
      quantity('sum', 'Σ', [{ name }], `Sum$(${readOf(name)})`),
    ]),
  ];
}

function ofPair(pair: Body[]): Candidate[] {
  const [a, b] = pair;
  const transverse = [
    quantity('dphi', '|Δφ|', pair, deltaPhi(a.phi, b.phi)),
    quantity('mt', 'mT', pair, transverseMass(a, b)),
    quantity('pt', 'pT', pair, ptOf(pair)),
    quantity('pt_ratio', 'pT ratio', pair, `${a.pt} / ${b.pt}`),
  ];
  if (!a.hasEta || !b.hasEta) return transverse;
  return [
    quantity('m', 'm', pair, massOf(pair)),
    quantity('dr', 'ΔR', pair, `deltaR(${a.eta}, ${a.phi}, ${b.eta}, ${b.phi})`),
    quantity('deta', '|Δη|', pair, `abs(${a.eta} - ${b.eta})`),
    quantity('eta_product', 'η product', pair, `${a.eta} * ${b.eta}`),
    ...transverse,
  ];
}

/** The centrality is Zeppenfeld's: how far one lies in η from the middle of the other two, in units of their gap. */
function ofTriple(triple: Body[]): Candidate[] {
  const centralities = triple.map((body) => {
    const [a, b] = triple.filter((other) => other !== body);
    const offset = `abs((${body.eta} - (${a.eta} + ${b.eta}) / 2) / (${a.eta} - ${b.eta}))`;
    return quantity('eta_centrality', 'η centrality', [body, a, b], offset);
  });
  return [
    quantity('m', 'm', triple, massOf(triple)),
    quantity('pt', 'pT', triple, ptOf(triple)),
    ...centralities,
  ];
}

/** Two visible particles, and the neutrinos that went with them. */
function withMissing([a, b]: Body[], missing: Body): Candidate[] {
  const all = [a, b, missing];
  const [toA, toB, apart] = [
    [missing, a],
    [b, missing],
    [b, a],
  ].map(([x, y]) => `sin(${x.phi} - ${y.phi})`);
  // The missing momentum is resolved along the two, as if each neutrino followed its parent (Ellis and others, 1988).
  const growth = (body: Body, sine: string): string =>
    `(1 + ${missing.pt} * ${sine} / (${body.pt} * ${apart}))`;
  const transverseEnergy = `hypot(${ptOf([a, b])}, ${massOf([a, b])}) + ${missing.pt}`;
  const masses = combinations(all, 2).map(([x, y]) => `sq(${transverseMass(x, y)})`);
  // Back to back, that resolution fails, so here each takes only the part of the missing momentum that points its way.
  const alongside = (body: Body): string =>
    `(1 + max(${missing.pt} * cos(${missing.phi} - ${body.phi}), 0) / ${body.pt})`;
  const direction = `atan2(${sumOf([a, b], 'py')}, ${sumOf([a, b], 'px')})`;
  return [
    quantity('pt', 'pT', all, ptOf(all)),
    quantity(
      'm_projected',
      'projected m',
      all,
      `${massOf([a, b])} * sqrt(${alongside(a)} * ${alongside(b)})`,
    ),
    quantity('mt', 'mT', all, `sqrt(abs(sq(${transverseEnergy}) - sq(${ptOf(all)})))`),
    quantity('mt_total', 'total mT', all, `sqrt(${masses.join(' + ')})`),
    quantity(
      'm_collinear',
      'collinear m',
      all,
      `${massOf([a, b])} * sqrt(${growth(a, toB)} * ${growth(b, toA)})`,
    ),
    quantity(
      'phi_centrality',
      'φ centrality',
      [missing, a, b],
      `sign(${apart}) * (${toA} + ${toB}) / hypot(${toA}, ${toB})`,
    ),
    quantity('dphi', '|Δφ|', [{ name: `${a.name} + ${b.name}` }, missing], deltaPhi(direction, missing.phi)),
  ];
}

function ofEvent(visible: Body[], missing: Body[]): Candidate[] {
  if (visible.length < 2) return [];
  const terms = visible.map((body) =>
    body.index === undefined ? `Alt$(${body.pt}, 0)` : sumOfPt(body.particle),
  );
  const ht = [...new Set(terms)].join(' + ');
  const jets = visible.filter(({ name }) => /jet|^j\d/i.test(name));
  const nearest = (bodies: Body[], { phi }: Body): string =>
    bodies
      .map((body) => `Alt$(${deltaPhi(body.phi, phi)}, 4)`)
      .reduce((least, own) => `min(${least}, ${own})`);
  return [
    quantity('HT', 'HT', [], ht),
    quantity('pt_total', 'total pT', [], ptOf([...visible, ...missing.slice(0, 1)], true)),
    quantity(
      'centrality',
      'centrality',
      [],
      `(${sumOf(visible, 'pt', true)}) / (${sumOf(visible, 'energy', true)})`,
    ),
    ...missing.flatMap((body) => [
      quantity('min_dphi', 'least |Δφ|', [{ name: 'any' }, body], nearest(visible, body)),
      ...(jets.length > 1
        ? [quantity('min_dphi', 'least |Δφ|', [{ name: 'jets' }, body], nearest(jets, body))]
        : []),
      quantity(`${body.name}_significance`, `${body.name} / √HT`, [], `${body.pt} / sqrt(${ht})`),
      quantity('m_eff', `HT + ${body.name}`, [], `${ht} + ${body.pt}`),
    ]),
  ];
}

/** `presenceOf` gives the share of the events in which an expression has a value. */
export function kinematicCandidates(
  particles: FoundParticle[],
  presenceOf: (expression: string) => number,
): Candidate[] {
  const all = particles.flatMap((particle) =>
    particle.leading ? range(particle.leading).map((index) => bodyOf(particle, index)) : bodyOf(particle),
  );
  const presence = new Map(all.map((body) => [body, presenceOf(body.pt)]));
  const bodies = all.filter((body) => (presence.get(body) ?? 0) >= MIN_PRESENCE);
  const visible = bodies.filter(({ hasEta }) => hasEta);
  const missing = bodies.filter(({ hasEta, name }) => !hasEta && isMissingMomentum(name));
  const commonest = (count: number): Body[] => {
    const first = sort(visible, (body) => -(presence.get(body) ?? 0)).slice(0, count);
    return visible.filter((body) => first.includes(body));
  };
  return [
    ...particles.filter(({ leading }) => leading).flatMap(ofList),
    ...bodies.flatMap(ofOne),
    ...combinations(bodies, 2).flatMap(ofPair),
    ...combinations(commonest(MAX_IN_TRIPLES), 3).flatMap(ofTriple),
    ...combinations(commonest(MAX_IN_QUADRUPLES), 4).map((four) => quantity('m', 'm', four, massOf(four))),
    ...missing
      .slice(0, 1)
      .flatMap((body) =>
        combinations(commonest(MAX_IN_TRIPLES), 2).flatMap((pair) => withMissing(pair, body)),
      ),
    ...ofEvent(visible, missing),
  ];
}
