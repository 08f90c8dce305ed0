import { randomNormal } from 'd3-random';
import { randomStream } from '../../src-main/numerics/random.ts';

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
