import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { functionHelp, functionSpellings } from '../../src-main/contract/expressions.ts';
import { scratchFolder } from '../support/scratch.ts';
import { asNumbers, tableOf } from '../unit/expressions/table.ts';

const prefix = process.env.SEPARATRIX_ROOT;
if (!prefix)
  console.warn('Skipping the comparison with TTree::Draw: set SEPARATRIX_ROOT to a ROOT installation.');
const folder = scratchFolder();

const columns = [
  ['x', 'float64', [7.5, -2.5, 0.25, 3]],
  ['u', 'float32', [0.1, 0.5, 0.75, 0.3]],
  ['n', 'int32', [7, -9, 0, 12]],
  ['ok', 'bool', [true, false, true, false]],
  ['tag', 'text', ['ttH', 'ttbar', 'ttH', 'WZ']],
  ['v', 'float32[]', [[1, 5, 3], [], [-2.5], [4, 4, 0.5, 8]]],
  ['w', 'int32[]', [[2, 0], [1], [], [1, 1, 3, 0]]],
];
const CPP_TYPES = {
  float64: 'double',
  float32: 'float',
  int32: 'int',
  bool: 'bool',
  text: 'std::string',
  'float32[]': 'std::vector<float>',
  'int32[]': 'std::vector<int>',
};

const OURS_ONLY =
  /^(delta|invariant|transverse|present|masked|strstr|isnan|isfinite|copysign|hypot|log2|rint|trunc)|\$/;
const ARGUMENTS = { '': '', x: 'u', 'x, y': 'u, x', 'y, x': 'u, x', 'x, mean, sigma': 'x, u, 2' };
const calls = [...functionSpellings]
  .filter(([spelling]) => !OURS_ONLY.test(spelling))
  .map(
    ([spelling, name]) =>
      `${spelling}(${name === 'acosh' ? '1 + u' : ARGUMENTS[functionHelp[name].parameters]})`,
  );

const formulas = [
  ...calls,
  ...`n / 2; 1 / 2; ok + ok; ok / 2; -x^2; 2^3^2; x**2 * 3; u^-1; x - -n; n % 4; x % 2; 2 * n % 5; n & 6; abs(n) | 1; n & 4 == 4
    (1 << 3) + n; !n; !n + 1; x > 1 && n || ok; (x < 0) == ok; u == 0.1; u == 0.5; x > 1 ? n : u; 0x10 + 010 + 1e1
    sign(n); int(x); round(x); TMath::Nint(x); floor(x); fmod(x, 2); TMath::Sign(2, n); TMath::Gaus(x); pi; Entry$ % 2
    tag == "ttH"; tag != "WZ"; strstr(tag, "tt"); v; v[]; v[0]; v[2]; v[w]; v[Length$(v) - 1]; v * x; v + w; v - v[0]
    v + Alt$(w, 9); Alt$(v[1], -1); v * Iteration$; Sum$(v); Sum$(v > 2); Sum$(v * w); Sum$(v * Iteration$); Sum$(x)
    Max$(v); Min$(v); Max$(abs(v)); MaxIf$(v, v < 4); MinIf$(v, v > 1); Length$(v); Length$(v + w); Length$(x)
    v / Sum$(v); Sum$(v > Max$(v) / 2)`.split(/[;\n]\s*/),
];

/** For each formula, the entry and value of everything that TTree::Draw would plot. */
function drawWithRoot() {
  const cpp = (value) => (Array.isArray(value) ? `{${value}}` : JSON.stringify(value));
  const fills = columns[0][2].map(
    (_, row) => `${columns.map(([name, , all]) => `${name} = ${cpp(all[row])};`).join(' ')} tree.Fill();`,
  );
  const macro = `void draw() {
    TTree tree("tree", "");
    ${columns.map(([name, type]) => `${CPP_TYPES[type]} ${name}; tree.Branch("${name}", &${name});`).join('\n')}
    ${fills.join('\n')}
    for (std::string formula : {${formulas.map(cpp)}}) {
      printf("drawn [[0, nan]");
      for (int entry = 0; entry < tree.GetEntries(); entry++) {
        Long64_t count = tree.Draw(formula.c_str(), "", "goff", 1, entry);
        for (int i = 0; i < count; i++) printf(", [%d, %.17g]", entry, tree.GetV1()[i]);
      }
      printf("]\\n");
    }
  }`;
  writeFileSync(join(folder, 'draw.C'), macro);
  const output = execFileSync(join(prefix, 'bin/root'), ['-l', '-b', '-q', join(folder, 'draw.C')], {
    encoding: 'utf8',
    env: { ...process.env, PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}` },
  });
  return [...output.matchAll(/^drawn (.*)$/gm)].map(([, json]) =>
    JSON.parse(json.replaceAll(/-?nan/g, 'null')).filter(([, value]) => value !== null),
  );
}

describe.skipIf(!prefix)('against TTree::Draw', async () => {
  const table = await tableOf(columns);
  const drawn = prefix && drawWithRoot();

  test.each(formulas.map((formula, index) => [formula, index]))('%s', async (formula, index) => {
    const ours = asNumbers(await table.values(formula))
      .flatMap((values, entry) => [values].flat().map((value) => [entry, value]))
      .filter(([, value]) => value !== null);
    expect(ours).toEqual(drawn[index].map(([entry, value]) => [entry, expect.closeTo(value + 0, 10)]));
  });
});
