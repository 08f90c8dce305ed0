import { describe, expect, test } from 'vitest';
import { functionSpellings, quoteName } from '../../../src-main/contract/expressions.ts';
import { compileExpression, compileNumber } from '../../../src-main/expressions/compile.ts';
import { columnsOf, renameColumns } from '../../../src-main/expressions/names.ts';
import { MAX_CHAIN, MAX_CONDITIONS, MAX_LENGTH, MAX_NESTING } from '../../../src-main/expressions/parse.ts';
import { asNumbers, tableOf } from './table.ts';

const AWKWARD = 'it\'s "x"); DROP TABLE events; --';
const table = await tableOf([
  ['x', 'float64', [7.5, -2, null]],
  ['n', 'int32', [7, 2147483647, -2147483648]],
  ['id', 'int64', [9007199254740993n, 9007199254740992n, -(2n ** 63n)]],
  ['hash', 'uint64', [2n ** 64n - 1n, 2n ** 64n - 2n, 0n]],
  ['ok', 'bool', [true, false, null]],
  ['process', 'text', ['ttH', AWKWARD, null]],
  ['Jet_pt', 'float32[]', [[50, 30, 10], [], [20, null]]],
  ['Jet_tag', 'bool[]', [[false, true, true], [], [true, true]]],
  ['Mu_pt', 'float32[]', [[5], [6, 7], null]],
  ['evt.met', 'float32', [1, 2, 3]],
  ['p_{T} `raw`', 'float32', [4, 5, 6]],
  ['Δη', 'float32', [7, 8, 9]],
  ['jet[0]', 'float32', [0, 0, 0]],
]);

describe('values', () => {
  test.each([
    ['n / 2', [3.5, 1073741823.5, -1073741824]],
    ['n * n', [49, 2147483647 ** 2, 2 ** 62]],
    ['-n', [-7, -2147483647, 2147483648]],
    ['ok + ok', [2, 0, null]],
    ['-x^2', [-56.25, -4, null]],
    ['2**3**2 + 2^-1', [64.5, 64.5, 64.5]],
    ['x % 2', [1, 0, null]],
    ['(n >> 1 & 3) + (1 << 4 | 0x1)', [20, 20, 17]],
    ['~n', [-8, -2147483648, 2147483647]],
    ['x > 0 ? 1 : x < -5 ? 2 : 3', [1, 3, null]],
    ['1 / (x + 2)', [1 / 9.5, null, null]],
    ['log(x) > -99', [1, null, null]],
    ['exp(999) - exp(999) > 0', [null, null, null]],
    ['min(x, 0)', [0, -2, null]],
    ['Alt$(sqrt(x), -1) < 0', [0, 1, 1]],
    ['present(x, process, Jet_pt[0])', [1, 0, 0]],
    ['Entry$ % 2 == 0', [1, 0, 1]],
    ['evt.met + `p_{T} ``raw``` + Δη', [12, 15, 18]],
    ['Jet_pt[1]', [30, null, null]],
    ['Jet_pt[-1]', [null, null, null]],
    ['Jet_pt[Length$(Jet_pt) - 1]', [10, null, null]],
    ['Jet_pt * 2', [[100, 60, 20], [], [40, null]]],
    ['Jet_pt + Mu_pt', [[55], [], null]],
    ['Jet_pt + Alt$(Mu_pt, 0)', [[55, 30, 10], [], [20, null]]],
    ['Sum$(Jet_pt > 15)', [2, 0, 1]],
    ['Sum$(Mu_pt)', [5, 13, null]],
    ['Sum$(Jet_pt * Iteration$)', [50, 0, 0]],
    ['Sum$(Jet_pt > Max$(Jet_pt) / 2)', [2, 0, 1]],
    ['MaxIf$(Jet_pt, Jet_tag)', [30, 0, 20]],
    ['Jet_pt[MaxIf$(Iteration$, Jet_pt == Min$(Jet_pt))]', [10, null, 20]],
  ])('%s', async (text, expected) => {
    expect(asNumbers(await table.values(text))).toEqual(expected);
  });

  test.each([
    ['deltaPhi(3, -3)', 6 - 2 * Math.PI],
    ['deltaR(1, 3, -2, 7 - 2 * pi)', Math.hypot(3, 2 * Math.PI - 4)],
    ['invariantMass(45, 0, 0, 0, 45, 0, pi, 0)', 90],
    ['invariantMass(30, 1.2, 0.4, 5)', 5],
    ['invariantMassXYZE(3, 0, 0, 5, 0, 0, 0, 1)', Math.sqrt(27)],
    ['transverseMass(40, 0, 10, pi / 2)', Math.sqrt(800)],
  ])('%s', async (text, expected) => {
    expect((await table.values(text))[0]).toBeCloseTo(expected, 9);
  });

  test('64-bit IDs stay exact', async () => {
    expect(await table.passes('id == 9007199254740993')).toEqual([true, false, false]);
    expect(await table.passes('hash == 18446744073709551615')).toEqual([true, false, false]);
    expect(await table.passes('id + 1 > id && hash > id')).toEqual([true, true, true]);
    expect(await table.values('id % 2')).toEqual([1n, 0n, 0n]);
    expect(await table.values('id % -1')).toEqual([0n, 0n, 0n]);
    expect(await table.values('hash')).toEqual([2n ** 64n - 1n, 2n ** 64n - 2n, 0n]);
  });

  test('text is compared as text, and never reaches the SQL', async () => {
    const cut = `process == ${JSON.stringify(AWKWARD)}`;
    expect(await table.passes(cut)).toEqual([false, true, false]);
    expect(compileExpression(cut, table.scope).sql).not.toContain('DROP');
    expect(await table.passes("strstr(process, 'tH')")).toEqual([true, false, false]);
  });

  test('a cut on a list passes if any element does, and a missing answer fails', async () => {
    expect(await table.passes('Jet_pt > 25')).toEqual([true, false, false]);
    expect(await table.passes('!(x > 0)')).toEqual([false, true, false]);
    expect(await table.passes('Jet_pt[2] > 5 || x < 0')).toEqual([true, true, false]);
  });

  test('with one row for each object, lists are read at the object', async () => {
    expect(asNumbers(await table.values('Jet_pt / Sum$(Jet_pt) + Iteration$', '1'))).toEqual([
      4 / 3,
      null,
      null,
    ]);
  });

  test('no function throws on extreme arguments, or gives NaN', async () => {
    const extremes = [0, -1, 1, 1e308, -1e308, 5e-324, Infinity, -Infinity, null];
    const pairs = extremes.flatMap((a) => extremes.map((b) => [a, b]));
    const hard = await tableOf(
      [0, 1].map((side) => ['ab'[side], 'float64', pairs.map((pair) => pair[side])]),
    );
    for (const name of new Set(functionSpellings.values())) {
      if (name === 'strstr') continue;
      const calls = ['', 'a', 'a * b', 'a, b', 'a * b, a - b', 'a, b, a - b, a * b'].map(
        (list) => `${name}(${list})`,
      );
      const valid = calls.filter((call) => problemOf(call, hard.scope) === undefined);
      expect(valid, name).not.toEqual([]);
      for (const call of valid) expect(await hard.values(call), call).not.toContain(NaN);
    }
  });
});

function problemOf(text, scope = table.scope) {
  try {
    compileExpression(text, scope);
    return undefined;
  } catch (error) {
    return error.problem;
  }
}

describe('mistakes', () => {
  test.each([
    ['x + jet_pt[0]', 'jet_pt', 'Did you mean Jet_pt?'],
    ['TMath::Sqr(x)', 'TMath::Sqr', 'Did you mean TMath::Sqrt(x)?'],
    ['DeltaR(x, x, x, x)', 'DeltaR', 'deltaR(eta1, phi1, eta2, phi2)'],
    ['1 + atan2(x)', 'atan2(x)', 'Write atan2(y, x).'],
    ['x = 1', '=', 'Write =='],
    ['x > 1 and ok', 'and', 'Write &&'],
    ['not ok', 'not', 'Write !'],
    ['1 < x < 2', '<', 'Write a range'],
    ['abs(x > 1', '(', 'never closed'],
    ['x >', '', 'at the end'],
    ['', '', 'at the end'],
    ['x 2', '2', 'an operator'],
    ['process > 1', 'process', 'This is text'],
    ['process == 1', '1', 'must be text'],
    ['x[0]', 'x[0]', 'takes no index'],
    ['jet[0]', 'jet[0]', 'write `jet[0]`'],
    ['constructor(x)', 'constructor', 'no function'],
  ])('%s', (text, spot, reason) => {
    const problem = problemOf(text);
    expect(text.slice(problem.start, problem.end)).toBe(spot);
    expect(problem.reason).toContain(reason);
  });

  test('a weight cannot be a list', () => {
    expect(() => compileNumber('Jet_pt', table.scope)).toThrow('In "Jet_pt", at character 1: This is a list');
  });

  test('a column named like a constant is never silently the constant', async () => {
    const pions = await tableOf([['pi', 'int32', [2]]]);
    expect(problemOf('pi', pions.scope).reason).toContain('write `pi`');
    expect(await pions.values(quoteName('pi'))).toEqual([2n]);
  });
});

describe('size', () => {
  const nest = (pattern, depth) => (depth === 0 ? 'x' : pattern.replace('#', nest(pattern, depth - 1)));

  test.each([
    'log(#)',
    'min(# + 1, x)',
    '# > 1 ? x : n',
    'x / #',
    'x ^ #',
    'deltaR(x, #, x, x)',
    'rint(#)',
    'Sum$(Jet_pt * #)',
    'Jet_pt[#]',
    'Alt$(# * x, 0)',
  ])('%s runs when nested to the limit, and its SQL grows linearly', async (pattern) => {
    const deepest = (MAX_NESTING - 2) / 2;
    const length = (depth) => compileExpression(nest(`(${pattern})`, depth), table.scope).sql.length;
    expect(length(deepest)).toBeLessThan(3 * length(Math.ceil(deepest / 2)));
    expect(await table.values(nest(`(${pattern})`, deepest))).toHaveLength(3);
  });

  test.each(['+', '/', '%', '==', '<<', '>>', '^', '&'])('the longest chain of %s runs', async (operator) => {
    for (const name of ['x', 'n'])
      expect(await table.values(Array(MAX_CHAIN).fill(name).join(operator))).toHaveLength(3);
  });

  test('a cut may join thousands of conditions', async () => {
    expect(await table.passes(Array.from({ length: 2000 }, (_, at) => `x > -${at}`).join(' && '))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('past the limits it is refused', () => {
    expect(problemOf('('.repeat(50_000)).reason).toContain('nested');
    expect(problemOf(`${'-'.repeat(50_000)}x`).reason).toContain('nested');
    expect(
      problemOf(
        Array(MAX_CHAIN + 1)
          .fill('x')
          .join('+'),
      ).reason,
    ).toContain('Group them');
    expect(problemOf(`x${'||(x&&x)'.repeat(MAX_CONDITIONS / 2)}`).reason).toContain('20000 conditions');
    expect(problemOf('x'.repeat(MAX_LENGTH + 1)).reason).toContain('at most');
  });
});

describe('names', () => {
  test('lists the columns read', () => {
    expect(columnsOf('abs(b) + Sum$(a[n]) * pi > b && `c d` == "e"')).toEqual(['b', 'a', 'n', 'c d']);
  });

  test('renames only whole column names, all at once', () => {
    const names = new Map([
      ['a', 'b'],
      ['b', 'p T'],
      ['abs', 'c'],
    ]);
    expect(renameColumns('abs(a)+ab  > `b`[0] && t=="a"', names)).toBe('abs(b)+ab  > `p T`[0] && t=="a"');
  });
});
