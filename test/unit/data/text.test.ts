import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src-main/contract/errors.ts';
import { tableReader } from '../../support/tables.ts';

const { readText } = await tableReader();

const clean = 'pt,eta,n\n20.5,-1.25,3\n31,0.5,4\n47.125,2,5\n';
const values = { pt: [20.5, 31, 47.125], eta: [-1.25, 0.5, 2], n: [3, 4, 5] };
const body = clean.slice(clean.indexOf('\n') + 1);
const spaced = body.replaceAll(',', '   ');
const repeat = (count, line) => Array.from({ length: count }, (_, row) => `${line(row)}\n`).join('');

describe('the same table, however it was saved', () => {
  test.each([
    ['commas', clean, 0],
    ['semicolons and decimal commas', clean.replaceAll(',', ';').replaceAll('.', ','), 0],
    ['tabs and decimal commas', clean.replaceAll(',', '\t').replaceAll('.', ','), 0],
    ['quoted decimal commas', clean.replaceAll(/(-?\d+)\.(\d+)/g, '"$1,$2"'), 0],
    ['runs of spaces', `  pt  eta \t n \n${spaced}`, 0],
    ['aligning tabs', `pt\t\teta\tn\n${body.replaceAll(',', '\t')}`, 0],
    [
      'bars',
      `| pt | eta | n |\n|---|---|---|\n${body.replaceAll(',', ' | ').replaceAll(/^.+$/gm, '| $& |')}`,
      0,
    ],
    [
      'stars, as from TTree::Scan',
      `*****\n${clean.replaceAll(',', ' * ').replaceAll(/^.+$/gm, '* $& *')}*****\n`,
      0,
    ],
    ['spaces after commas', clean.replaceAll(',', ', '), 0],
    ['all quoted', clean.replaceAll(/[^,\n]+/g, '"$&"'), 0],
    ['CR LF', clean.replaceAll('\n', '\r\n'), 0],
    ['CR', clean.replaceAll('\n', '\r'), 0],
    ['no last line end', clean.trim(), 0],
    ['blank rows', `\n${clean.replace('\n31', '\n  \n,,\n31')},,\n\n`, 0],
    ['trailing separators', clean.replaceAll('\n', ',\n'), 0],
    ['trailing separators on rows only', `pt,eta,n\n${body.replaceAll('\n', ',\n')}`, 0],
    ['a byte-order mark', `\ufeff${clean}`, 0],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le'), 0],
    ['big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16(), 0],
    ['gzip', gzipSync(clean), 0],
    ['a # header', `# pt eta n\n${spaced}`, 0],
    ['a # header with other separators', `#pt eta n\n${body}`, 0],
    ['a # header among comments', `# made by me\n# pt eta n\n# seed: 1 2\n${spaced}`, 2],
    ["TTree::ReadFile's header", `pt/F:eta/F:n/I\n${spaced}`, 0],
    ['a title', `Run 7,,\n,,\n${clean}`, 1],
    ['a title with a quote', `"Run 7\n${clean}`, 1],
    ['group names above', `Jet,,Event\n${clean}`, 1],
    ['units below', `pt,eta,n\nGeV,-,-\n${body}`, 1],
    [
      'log lines',
      `Opening input file\npt eta n\nStarting event loop\n${spaced.replace('\n', '\nProcessing event 1000\n')}Done\n`,
      4,
    ],
    ['a repeated header', clean.replace('\n31', '\npt,eta,n\n31'), 1],
    ['a row commented out', clean.replace('\n31', '\n#1,2,3\n31'), 1],
    ['a comment after a row', `pt eta n\n${spaced.replace('\n', ' # odd one\n')}`, 0],
    ['a short last row', `${clean}12.5,0.`, 1],
    ['totals', `${clean}Total,1.25,12\n`, 1],
    ['Fortran exponents', clean.replace('20.5', '2.05D+01').replace('31', '0.31d2'), 0],
    ['typographic signs', clean.replace('-', '−').replace('31', '３１'), 0],
  ])('%s', async (_, content, skipped) => {
    const table = await readText(content);
    expect(table.values).toEqual(values);
    expect(table.types).toEqual({ pt: 'float64', eta: 'float64', n: 'int32' });
    expect(table.skipped?.count ?? 0).toBe(skipped);
  });
});

describe('names', () => {
  test.each([
    [body, ['c1', 'c2', 'c3']],
    [`My events\n${spaced}`, ['c1', 'c2', 'c3']],
    [`My events,,\n,,\n${body}`, ['c1', 'c2', 'c3']],
    [`Processing event 0\n${spaced}`, ['c1', 'c2', 'c3']],
    [`x,x,x_2\n${body}`, ['x', 'x_3', 'x_2']],
    [`,pt,Pt\n${body}`, ['c1', 'pt', 'Pt']],
    [`"pt" "eta"\n${spaced}`, ['c1', 'pt', 'eta']],
    [`pt [GeV] eta n\n${spaced}`, ['pt [GeV]', 'eta', 'n']],
    [`"a,b","say ""hi""",η\n${body}`, ['a,b', 'say "hi"', 'η']],
    [`0,1,2\n${body}`, ['0', '1', '2']],
    [`file_row_number,f0,entry\n${body}`, ['file_row_number', 'f0', 'entry']],
  ])('%j', async (content, names) => {
    const table = await readText(content);
    expect(table.columns.map(({ name }) => name)).toEqual(names);
    expect(names.map((name) => table.values[name])).toEqual(Object.values(values));
  });
});

describe('values', () => {
  test('missing and infinite', async () => {
    const missing = ['', '?', 'NA', 'n/a', 'nan', '-nan(ind)', 'NULL', '#DIV/0!', '#N/A', '-', '******'];
    const fields = [...missing, 'inf', '-Infinity', '1.#INF', '0.5-100', '1 234.5'];
    const table = await readText(`x,y\n${fields.map((field) => `${field},1\n`).join('')}`);
    expect(table.values.x).toEqual([
      ...missing.map(() => null),
      Infinity,
      -Infinity,
      Infinity,
      0.5e-100,
      1234.5,
    ]);
  });

  test('text, quotes and booleans', async () => {
    const table = await readText('x,kind,ok\n1,"a,\n""b""",True\n2,5" disk,false\n3,007,\n4,NA,TRUE\nlog\n');
    expect(table.values.kind).toEqual(['a,\n"b"', '5" disk', '007', null]);
    expect(table.values.ok).toEqual([true, false, null, true]);
    expect(table.skipped).toEqual({ count: 1, examples: [{ line: 7, text: 'log' }] });
  });

  test('a # in quotes, or before a digit among text, starts a value', async () => {
    const table = await readText('tag,x\n"#a",NA\n#12,1\n#a,2\nb,3\nc,4\n');
    expect(table.values).toEqual({ tag: ['#a', '#12', 'b', 'c'], x: [null, 1, 3, 4] });
  });

  test('booleans followed by numbers are numbers', async () => {
    const table = await readText('a,b,c\ntrue,FALSE,true\nfalse,-,7\n0.5,True,9007199254740993\n');
    expect(table.values).toEqual({ a: [1, 0, 0.5], b: [false, null, true], c: [1n, 7n, 9007199254740993n] });
  });

  test('text loses the spaces around it, and bytes that are not UTF-8 are marked', async () => {
    const text = Buffer.concat([Buffer.from('x,kind\n1," a\u00a0"\n2,\u3000τ\n3,caf'), Buffer.of(0xe9, 10)]);
    expect((await readText(text)).values.kind).toEqual(['a', 'τ', 'caf\ufffd']);
  });

  test('quoted line ends come back across the blocks and pieces that threads take', async () => {
    const note = (row) => `${row}${`\n${row},x,""y`.repeat(row % 7 === 0 ? 400 : row % 3)}`;
    const table = await readText(`n,note\n${repeat(20_000, (row) => `${row},"#${note(row)}"`)}log\n`);
    expect(table.entries).toBe(20_000);
    expect(table.values.note.every((text, row) => text === `#${note(row).replaceAll('""', '"')}`)).toBe(true);
    const lines = Array.from({ length: 20_000 }, (_, row) => note(row).split('\n').length);
    expect(table.skipped.examples).toEqual([
      { line: lines.reduce((all, each) => all + each, 2), text: 'log' },
    ]);
  });

  test('64-bit IDs are exact', async () => {
    const table = await readText(
      'a,b,c,d\n9007199254740993,1,5000000000,1\n-9223372036854775808,18446744073709551615,,0.5\n,2,1,9007199254740993\n',
    );
    expect(table.values).toEqual({
      a: [9007199254740993n, -(2n ** 63n), null],
      b: [1n, 2n ** 64n - 1n, 2n],
      c: [5000000000n, null, 1n],
      d: [1, 0.5, 2 ** 53],
    });
  });

  test('any 64-bit integers come back, among gaps and log lines', () => {
    const ids = (least, most) => fc.array(fc.option(fc.oneof(fc.bigInt(least, most), fc.bigInt(0n, 9n))));
    const column = fc.oneof(ids(-(2n ** 63n), 2n ** 63n - 1n), ids(0n, 2n ** 64n - 1n));
    return fc.assert(
      fc.asyncProperty(column, fc.nat(3), async (others, place) => {
        const id = others.toSpliced(place, 0, 2n ** 60n + 1n);
        const table = await readText(`id,x\n${id.map((each) => `${each ?? 'NA'},1\n# log\n`).join('')}`);
        expect(table.values.id).toEqual(id);
      }),
    );
  });

  test('long integers among fractions are real numbers', async () => {
    const table = await readText('x,y\n9007199254740993,1\n7,2\n0.5,3\n');
    expect(table.values.x).toEqual([2 ** 53, 7, 0.5]);
  });

  test('a type may change long after the first rows', async () => {
    const padding = ' '.repeat(250);
    const late = (row) =>
      row < 40_000 ? `${row};${row};${padding};${row}` : `0,5;9007199254740993;b;${row}`;
    const table = await readText(`x;id;kind;n\n${repeat(40_001, late)}`);
    expect(table.types).toEqual({ x: 'float64', id: 'int64', kind: 'text', n: 'int32' });
    expect(table.values.x.slice(-2)).toEqual([39_999, 0.5]);
    expect(table.values.id.slice(-2)).toEqual([39_999n, 9007199254740993n]);
    expect(table.values.kind.slice(-2)).toEqual([null, 'b']);
    expect(table.values.n.every((value, row) => value === row)).toBe(true);
  });

  test('labels that mix numbers and words are text', async () => {
    const table = await readText(`x,y,kind\n${repeat(9, (row) => `${row},1,${row % 3 ? '05' : 'other'}`)}`);
    expect(table.values.kind.slice(0, 3)).toEqual(['other', '05', '05']);
  });

  test('one word among labels of 0 and 1 makes them text', async () => {
    const table = await readText(
      `x,label\n${repeat(30, (row) => `${row},${row === 2 ? 'unknown' : row % 2}`)}`,
    );
    expect(table.values.label.slice(0, 4)).toEqual(['0', '1', 'unknown', '1']);
  });

  test('every spelling of a double is rounded as JavaScript rounds it', async () => {
    const double = fc.oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc
        .tuple(fc.maxSafeInteger(), fc.integer({ min: 5, max: 25 }))
        .map(([digits, power]) => digits / 10 ** power),
    );
    const spelled = fc.oneof(
      double.map(String),
      fc.tuple(double, fc.nat(22)).map(([value, digits]) => value.toExponential(digits)),
      fc.tuple(fc.bigInt(0n, 10n ** 19n), fc.nat(25)).map(([digits, power]) => `${digits}e-${power}`),
      // Exactly halfway between two doubles.
      fc.bigInt(2n ** 52n, 2n ** 53n).map((whole) => `${whole}.5`),
    );
    const fields = fc.sample(spelled, 40_000);
    const table = await readText(`x,y\n${fields.map((field) => `${field},0\n`).join('')}`);
    expect(table.values.x).toEqual(fields.map(Number));
  });

  test('quoted text of any kind comes back', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab"é,;\t \n\r#1') }).map((inner) => `x${inner}x`);
    await fc.assert(
      fc.asyncProperty(
        fc.array(text, { minLength: 1 }),
        fc.constantFrom(',', ';', '\t'),
        async (texts, at) => {
          const rows = texts.map((each, row) => [row, `"${each.replaceAll('"', '""')}"`, 0.5].join(at));
          const table = await readText([['n', 'text', 'x'].join(at), ...rows].join('\r\n'));
          expect(table.values.text).toEqual(texts);
        },
      ),
      { numRuns: 60 },
    );
  });
});

describe('refusals', () => {
  test.each([
    [
      'a word among numbers',
      clean.replace('0.5,4', 'about 0.5,4'),
      /line 3 has "about 0.5" in the column eta.*NA/,
    ],
    ['brackets for a sign', 'x,y\n(1.5),1\n(2.5),2\n(3.5),3\n4,4\n', /line 2 has "\(1.5\)"/],
    ['a doubtful comma', 'x\ty\n1,234\t5\n', /"1,234" on line 2 could have/],
    ['a doubtful point', 'x;y\n0,5;1.234\n', /"1.234" on line 2 could have/],
    ['too few names', 'x,y\n1,5,2,5\n3,5,4,5\n', /line 1 names 2 columns, but the rows below have 4/],
    ['ragged rows', `${clean}${body}${repeat(4, () => '1,2')}`, /4 rows do not have.*line 8, with 2/],
    ['a reordered header', `${clean}eta,pt,n\n${body}`, /line 5 names the columns again/],
    ['only a header', 'pt,eta\n', /no rows of numbers/],
    ['nothing', '', /it is empty/],
    ['only spaces', ' \n\n', /it is empty/],
    ['zero bytes', `${clean}\0\0\0`, /zero bytes/],
    ['a cut gzip', gzipSync(clean).subarray(0, 30), /gzip file is cut short/],
    ['an endless line', '1,'.repeat(5e6), /line 1 is longer than 4 MB/],
    ['a late endless line', clean + '1,'.repeat(2.2e6), /line 5 is longer than 4 MB/],
    ['too many columns', `${'1,'.repeat(20_000)}1\n`, /20001 columns/],
  ])('%s', async (_, content, message) => {
    const error = await readText(content).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/table-\d+\.csv/);
    expect(error.message).toMatch(message);
  });
});
