import { range } from 'd3';
import { expect, test } from 'vitest';
import { figureStyleSchema, runConditions } from '../../../src-main/contract/figures.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { ratioAxis } from '../../../src-renderer/plots/ratio-axis.ts';
import { flattened, typeset } from '../../../src-renderer/theme/typeset.ts';

const marked = (title) =>
  typeset(title)
    .map(({ text, script }) => (script ? `<${script}${text}>` : text))
    .join('');

test.each([
  ['p_{T}^{miss} [GeV]', 'p<_T><^miss> [GeV]'],
  ['$p_T^\\mathrm{miss}$ [GeV]', 'p<_T><^miss> [GeV]'],
  ['#DeltaR(#mu, j_{1})', 'ΔR(μ, j<_1>)'],
  ['$\\Delta R(\\mu, j_1)$', 'ΔR(μ, j<_1>)'],
  ['\\eta of the jet', 'η of the jet'],
  ['H #rightarrow #tau#tau', 'H → ττ'],
  ['$H \\to \\tau^+\\tau^-$', 'H → τ<^+>τ<^−>'],
  ['t#bar{t}H', 'tt\u0304H'],
  ['138 fb$^{-1}$', '138 fb<^−1>'],
  ['m_{#tilde{#chi}_{1}}', 'm<_χ\u0303><__1>'],
  ['#sqrt{s} and #sqrt{s+b}', '√s and √(s+b)'],
  ['#Omega #omega #varphi', 'Ω ω φ'],
  ['jet\\_{1}', 'jet_{1}'],
])('%s is set as %s', (title, wanted) => expect(marked(title)).toBe(wanted));

test.each([
  'jet_pt_1',
  'x^2 - y',
  'Sum$(Jet_pt)/Max$(Jet_pt)',
  'Entry$ % 2 + Iteration$_a',
  '#jets and #muons',
  'from $5 to $6',
  'p_{T',
  '<b>x</b> & {y}',
  '\\unknown{x}',
  'C:\\data\\table',
])('%s stays as it was typed', (title) => expect(marked(title)).toBe(title));

test('any jumble of markup is set, and is never longer for it', () => {
  const random = randomStream(1, 'titles');
  const pieces = [...'_^{}$#\\ ax-', 'mu', 'bar', 'sqrt', 'rm', '𝒪'];
  for (let round = 0; round < 2000; round++) {
    const title = range(12)
      .map(() => pieces[Math.floor(random() * pieces.length)])
      .join('');
    expect(flattened(title).length).toBeLessThanOrEqual(title.length);
    expect(flattened(title).isWellFormed(), title).toBe(true);
  }
});

test.each([
  [{ energy: '13.6', luminosity: '138' }, '√s = 13.6 TeV, 138 fb<^−1>'],
  [{ luminosity: '5 ab^{-1}' }, '5 ab<^−1>'],
  [{ energy: '91 GeV' }, '√s = 91 GeV'],
  [{ energy: 'PbPb 5.02 TeV' }, 'PbPb 5.02 TeV'],
])('the conditions %j read %s', (style, wanted) =>
  expect(marked(runConditions(figureStyleSchema.parse(style)))).toBe(wanted),
);

const ratios = (y, error = 0.03) => range(20).map((x) => ({ x, y: y(x), error }));

test('a ratio panel closes in on a difference of a fifth, whatever a stray or an empty bin does', () => {
  const points = [...ratios((x) => (x < 10 ? 1 : 1.2)), { x: 20, y: 9, error: 1 }, ...ratios(() => 4, 4)];
  expect(ratioAxis(points)).toEqual({ domain: [0.7, 1.3] });
  expect(ratioAxis(ratios((x) => 0.55 + x / 21))).toEqual({ domain: [0.5, 1.5] });
});

test('a ratio panel holds ratios that are far from 1, and 1 too', () => {
  const { log, domain } = ratioAxis(ratios(() => 0.001, 0.0001));
  expect([log, domain[0] < 0.001, domain[1] > 1]).toEqual([true, true, true]);
});
