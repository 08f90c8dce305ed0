import { describe, expect, test } from 'vitest';
import { pastedRenames } from '../../../src-renderer/screens/data/columns/pasted-names.ts';
import { callHelp, complete } from '../../../src-renderer/screens/data/completion.ts';
import { rangeCut } from '../../../src-renderer/screens/data/histograms/range-cut.ts';

describe('completion', () => {
  const columns = ['FatJet_pt', 'Jet_pt', 'p T', 'true_pt', 'evt.met'].map((name) => ({
    name,
    type: 'float32',
    list: false,
  }));
  const offered = (text) => complete(text, text.length, columns)?.suggestions.map(({ insert }) => insert);

  test('puts names that start with the word before those that contain it', () => {
    expect(offered('1 + jet_')).toEqual(['Jet_pt', 'FatJet_pt']);
    expect(offered('evt.m')).toEqual(['evt.met']);
    expect(offered('TMath::Sqr')).toEqual(['TMath::Sqrt(']);
    expect(offered('`p ')).toEqual(['`p T`']);
  });

  test('puts a finished word first, so that Enter leaves it alone', () => {
    expect(offered('ok == true')[0]).toBe('true');
  });

  test.each(['tag == "Jet', '1e', 'x > ', '`p T`'])('offers nothing in %s', (text) => {
    expect(offered(text)).toBeUndefined();
  });

  test('explains the call that the caret is in', () => {
    const text = 'deltaR(abs(a), (b + ';
    expect(callHelp(text, text.length)).toMatch(/^deltaR\(eta1, phi1/);
    expect(callHelp('abs(a) + ', 9)).toBeNull();
  });
});

test.each([
  ['pt', [20.123456, 87.6543], 100, false, 'pt > 20.1 && pt < 87.7'],
  ['pt', [20123.4, Infinity], 5e5, false, 'pt > 20000'],
  ['p T', [-Infinity, -3.01234e-7], 1e-6, false, '`p T` < -3.01e-7'],
  ['n', [1.6, 4.4], 8, true, 'n >= 2 && n <= 4'],
  ['n', [1.7, 2.3], 8, true, 'n == 2'],
  ['n', [-Infinity, Infinity], 8, true, null],
])('dragging over %s from %j', (column, range, length, whole, cut) => {
  expect(rangeCut(column, range, length, whole)).toBe(cut);
});

describe('pasted names', () => {
  const renamed = (text) => pastedRenames(text, ['c1', 'c2', 'c3']).map(({ from, to }) => `${from}>${to}`);

  test.each(['a,b,c', 'a; b; c', 'a\tb\tc\r\n', '# a  b c', 'a\nb\n\nc', "['a', 'b',\n 'c']", '"a","b","c"'])(
    '%j names the columns in order',
    (text) => {
      expect(renamed(text)).toEqual(['c1>a', 'c2>b', 'c3>c']);
    },
  );

  test.each(['c3 c\nc1 a', 'c3=c\nc1 = a', 'c3 -> c\r\nc1\ta', 'c3,c\nc1,a'])('%j gives pairs', (text) => {
    expect(renamed(text)).toEqual(['c3>c', 'c1>a']);
  });

  test('a name may hold spaces', () => {
    expect(renamed('clump thickness\ncell size')).toEqual(['c1>clump thickness', 'c2>cell size']);
  });

  test('an empty field leaves its column alone, and shifts no other', () => {
    expect(renamed(',b,c')).toEqual(['c2>b', 'c3>c']);
    expect(renamed('\tb\tc')).toEqual(['c2>b', 'c3>c']);
    expect(renamed('a,,c,')).toEqual(['c1>a', 'c3>c']);
  });

  test('says what does not fit', () => {
    expect(() => renamed('a b c d')).toThrow('4 names for 3 columns');
    expect(() => renamed('c1 a\nc9 b')).toThrow('“c9 b”');
    expect(() => renamed('c8 -> a')).toThrow('“c8 -> a”');
  });
});
