import { randomNormal } from 'd3-random';
import { writeRootFile } from '../../src-main/io/root/write/index.ts';
import { randomStream } from '../../src-main/numerics/random.ts';
import { treeOf } from './production.ts';

/**
 * Gives a maker of rows with `jets` jets, two leptons and a missing momentum. In signal the leptons' mass peaks at 90, and
 * nothing else differs but through it. The last jet is often absent, and then has -999.
 */
export function collisions(jets = 2, seed = 1) {
  const uniform = randomStream(seed, 'collisions');
  const normal = randomNormal.source(uniform)();
  const rounded = (value) => Math.round(value * 1000) / 1000;
  const particle = () => ({
    pt: 20 - 30 * Math.log(1 - uniform()),
    eta: 1.2 * normal(),
    phi: Math.PI * (2 * uniform() - 1),
  });
  const massOf = (a, b) => Math.sqrt(2 * a.pt * b.pt * (Math.cosh(a.eta - b.eta) - Math.cos(a.phi - b.phi)));
  return () => {
    const label = Number(uniform() < 0.5);
    let [first, second] = [particle(), particle()];
    while (label && uniform() > Math.exp(-(((massOf(first, second) - 90) / 20) ** 2) / 2))
      [first, second] = [particle(), particle()];
    const { pt, phi } = particle();
    const objects = { lep1: first, lep2: second, met: { pt, phi } };
    for (let jet = 1; jet <= jets; jet++)
      objects[`jet${jet}`] =
        jet === jets && uniform() < 0.4 ? { pt: -999, eta: -999, phi: -999 } : particle();
    const cells = Object.entries(objects).flatMap(([name, own]) =>
      Object.entries(own).map(([component, value]) => [`${name}_${component}`, rounded(value)]),
    );
    return { ...Object.fromEntries(cells), label };
  };
}

/** Writes such collisions with the leptons and the jets as lists, the jets by px, py, pz and E, and gives the path. */
export async function writeListedCollisions(path, count) {
  const next = collisions(4);
  const rows = Array.from({ length: count }, () => {
    const row = next();
    const [leptons, jets] = [
      ['lep1', 'lep2'],
      ['jet1', 'jet2', 'jet3', 'jet4'],
    ].map((names) =>
      names
        .map((name) => ({ pt: row[`${name}_pt`], eta: row[`${name}_eta`], phi: row[`${name}_phi`] }))
        .filter(({ pt }) => pt > 0),
    );
    return {
      Muon_pt: leptons.map(({ pt }) => pt),
      Muon_eta: leptons.map(({ eta }) => eta),
      Muon_phi: leptons.map(({ phi }) => phi),
      Muon_mass: leptons.map(() => 0.106),
      Jet_Px: jets.map(({ pt, phi }) => pt * Math.cos(phi)),
      Jet_Py: jets.map(({ pt, phi }) => pt * Math.sin(phi)),
      Jet_Pz: jets.map(({ pt, eta }) => pt * Math.sinh(eta)),
      Jet_E: jets.map(({ pt, eta }) => Math.hypot(pt * Math.cosh(eta), 5 + pt / 10)),
      Jet_btag: jets.map(({ pt, eta }) => (eta > 1 ? -999 : pt % 1)),
      GenJet_pt: jets.map(({ pt }) => pt + 20 * row.label),
      GenJet_phi: jets.map(({ phi }) => phi),
      MET_pt: row.met_pt,
      MET_phi: row.met_phi,
      label: row.label,
    };
  });
  await writeRootFile(path, [treeOf('events', rows)]);
  return path;
}
