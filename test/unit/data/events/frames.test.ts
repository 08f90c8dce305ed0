import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { recipeOf } from '../../../../src-main/expressions/recipe.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { dataArguments, eventsBench } from '../../../support/events.ts';

const { engine, call, analysis, edit, frame, load, csv, reset } = eventsBench();

const random = randomStream(1, 'frames');
const rows = Array.from({ length: 5000 }, (_, index) => ({
  x: random(),
  y: random(),
  w: 0.5 + random(),
  label: index % 2,
}));
const table = csv(rows.length, (index) => rows[index]);
const entriesOf = async (part) => [...(await frame(part)).identity().entries];

describe('the split', () => {
  test('holds out the fraction asked for, differently for each seed', async () => {
    await load(table);
    const first = await entriesOf('test');
    expect(first.length / rows.length).toBeCloseTo(0.3, 1);
    await edit({ seed: 2 });
    const second = new Set(await entriesOf('test'));
    expect(first.filter((entry) => second.has(entry)).length / first.length).toBeCloseTo(0.3, 1);
  });

  test.each([[['--test-fraction', 0.4]], [['--train-counts', '700,900']]])(
    '%s lets no cut move an event across',
    async (flags) => {
      await load(table, ...flags);
      const train = await entriesOf('train');
      await fc.assert(
        fc.asyncProperty(fc.integer({ min: 1, max: 9 }), async (tenths) => {
          await edit({ cuts: [{ expression: `x > ${tenths / 10}`, enabled: true }] });
          expect(await entriesOf('train')).toEqual(train.filter((entry) => rows[entry].x > tenths / 10));
        }),
        { numRuns: 4 },
      );
    },
  );

  test('by counts or by an expression is exact', async () => {
    await load(table, '--train-counts', '700,900');
    const { labels } = await frame('train');
    expect([1, 0].map((label) => labels.filter((own) => own === label).length)).toEqual([700, 900]);
    await load(table, '--test-if', 'Entry$ % 5 == 0');
    expect(await entriesOf('test')).toEqual(rows.map((_, entry) => entry).filter((entry) => entry % 5 === 0));
  });

  test('keeps candidates together by an exact 64-bit ID, in any row order', async () => {
    const idOf = (index) => 2n ** 62n + BigInt(Math.floor(index / 4));
    const rowOf = (index) => ({ ...rows[index], evt: idOf(index) });
    const heldOut = async (path) => {
      await load(path, '--event', 'evt');
      return [...(await frame('test')).eventIds()];
    };
    const forwards = await heldOut(csv(2000, rowOf));
    expect(forwards.length).toBe(4 * new Set(forwards).size);
    expect(forwards.length / 2000).toBeCloseTo(0.3, 1);
    expect((await heldOut(csv(2000, (index) => rowOf(1999 - index)))).reverse()).toEqual(forwards);
  });
});

describe('a frame', () => {
  test('applies renames, sentinels, formulas, cuts, weights and scales', async () => {
    const signal = csv(4, (index) => ({ PT: [10, -1, 30, 0][index], w: index + 1 }), 'a.csv');
    const background = csv(2, (index) => ({ PT: 50 + index, w: 2 }), 'b.csv');
    await load(
      ...[
        '--signal',
        signal,
        '--background',
        background,
        '--rename',
        'PT=pt',
        '--missing',
        -1,
        '--weight',
        'w',
        '--test-fraction',
        0,
      ],
      ...[
        '--define',
        'half=inverse/2',
        '--define',
        'inverse=1/masked(pt)',
        '--cut',
        'Entry$ != 2',
        '--scale',
        'a=3,100',
        '--sample-weight',
        'b=w*w',
        '--scale',
        'b=0.5',
      ],
    );
    const { columns, weights, labels, samples } = await frame('train', ['pt', 'half']);
    expect([...columns[0].values()]).toEqual([10, NaN, 0, 50, 51]);
    expect([...columns[1].values()]).toEqual([0.05, NaN, NaN, 0.5 / 50, 0.5 / 51].map(Math.fround));
    // The cross-section is shared among the weights before the cut, which sum to 10.
    expect([[...weights], [...labels], [...samples]]).toEqual([
      [30, 60, 120, 2, 2],
      [1, 1, 1, 0, 0],
      [0, 0, 0, 1, 1],
    ]);
    expect((await frame('test')).rowCount).toBe(0);
  });

  test('drops and counts rows of any other label, however the label is spelled', async () => {
    await load(
      csv(70, (index) => ({ x: random(), kind: ['S', 's', 'b', ' B', 'other', '', 's'][index % 7] })),
      '--label',
      'kind',
    );
    const { labels } = await frame('all');
    expect([labels.length, labels.filter(Boolean).length]).toEqual([50, 30]);
    expect((await call('dataFindings'))[0]).toMatchObject({
      kind: 'skipped-rows',
      message: expect.stringContaining('20 rows'),
    });
  });

  test('keeps a label of -1 although -1 is a sentinel', async () => {
    await load(
      csv(50, (index) => ({ x: random(), y: index % 2 ? 1 : -1 })),
      '--label',
      'y',
      '--missing',
      -1,
    );
    expect((await frame('all')).rowCount).toBe(50);
  });

  test.each([
    [
      ['--cut', 'x > 0.5', '--cut', 'x > 2', '--cut', 'y > 0'],
      /No events are selected: none is left after the cut x > 2/,
    ],
    [['--cut', 'label == 1'], /no background events: none is left after the cut label == 1/],
    [['--test-fraction', 1], /held out for testing/],
    [['--weight', 'label - 0.5'], /weights of the background events sum to -/],
    [['--weight', 'sqrt(x - 0.5)'], /not finite at entry \d+ of .*csv/],
    [['--features', 'lable'], /no column "lable". Did you mean "label"/],
    [['--features', 'label'], /label/],
    [['--define', 'a=b', '--define', 'b=a+1'], /in terms of itself/],
    [['--define', 'x=y'], /already has a column "x"/],
    [['--scale', 'nope=2'], /no sample "nope"/],
    [['--label', 'label', '--signal-value', 7], /No row has "label" equal to 7/],
  ])('is refused with the cause for %s', async (flags, message) => {
    const attempt = load(table, '--label', 'label', ...flags).then(() => frame('train'));
    await expect(attempt).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });

  test('is made again after the cache has been trimmed', async () => {
    await load(table);
    const before = await frame('train');
    const values = before.columns[0].values();
    await engine.data.store.cache.trim(0);
    expect(existsSync(dirname(before.columns[0].file))).toBe(false);
    expect((await frame('train')).columns[0].values()).toEqual(values);
  });
});

describe('the document', () => {
  test('identifies a frame by what decides it, and nothing else', async () => {
    await load(table, '--define', 'sum=x+y', '--define', 'unused=2*y');
    const identity = (change) => JSON.stringify(engine.data.identify({ ...analysis(), ...change }, ['sum']));
    const [sum, unused] = analysis().formulas;
    const same = [
      { formulas: [sum] },
      { spectators: ['y'] },
      { cuts: [{ expression: 'x > 0', enabled: false }] },
      { sentinels: [{ value: 1, columns: ['w'] }] },
    ];
    const different = [
      { formulas: [{ ...sum, expression: 'x-y' }, unused] },
      { weight: 'w' },
      { seed: 5 },
      { sentinels: [{ value: 1, columns: ['x'] }] },
    ];
    for (const change of same) expect(identity(change)).toBe(identity({}));
    for (const change of different) expect(identity(change)).not.toBe(identity({}));
    expect(recipeOf(analysis(), ['sum']).formulas).toEqual([sum]);
  });

  test('follows a swap of two names everywhere', async () => {
    await load(table, '--define', 'd=x - y', '--cut', 'x > 0.2', '--weight', 'w');
    const contents = async () => (await frame('train')).columns.map((column) => column.values());
    const before = await contents();
    await call('renameColumns', {
      renames: [
        { from: 'x', to: 'y' },
        { from: 'y', to: 'x' },
        { from: 'w', to: 'my weight' },
      ],
    });
    expect(analysis()).toMatchObject({
      features: ['y', 'x', 'd'],
      weight: '`my weight`',
      formulas: [{ expression: 'y - x' }],
    });
    expect(await contents()).toEqual(before);
    await expect(call('renameColumns', { renames: [{ from: 'x', to: 'y' }] })).rejects.toThrow(
      /already has a column "y"/,
    );
  });

  test('is rebuilt exactly by its command-line words', async () => {
    const paths = ['bkg.csv', 'sig.csv'].map((name) =>
      csv(300, (index) => ({ a: index % 5 ? random() : -999, b: random(), weight: random() }), name),
    );
    await call('openFiles', { paths });
    const [background, signal] = analysis().samples;
    await edit({
      samples: [{ ...background, scale: { kind: 'factor', factor: 2 } }, signal],
      cuts: [{ expression: 'b > 0.1', enabled: true }],
      sentinels: [],
    });
    const identity = () => engine.data.identify(analysis(), analysis().features);
    const [expected, words] = [identity(), dataArguments(analysis())];
    expect(words).toContain('--source-numbers');
    await load(...words.slice(0, -2));
    expect(identity()).toEqual(expected);

    await edit({ samples: [{ ...background, use: 'train' }, signal] });
    const [unusual, [flag, json]] = [identity(), dataArguments(analysis())];
    expect(flag).toBe('--analysis');
    await reset();
    await engine.data.adopt(json);
    expect(identity()).toEqual(unusual);
  });
});
