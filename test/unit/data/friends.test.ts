import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { afterAll, describe, expect, test } from 'vitest';
import { analysisSchema } from '../../../src-main/contract/analysis.ts';
import { writeFriendTrees } from '../../../src-main/io/root/write/index.ts';
import { Events } from '../../../src-main/selection/events.ts';
import { variedSamples } from '../../../src-main/selection/variation-reach.ts';
import { pairFriends } from '../../../src-main/store/friends.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { drawFixture, evaluator, storeIn } from '../../support/draw.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';

const folder = scratchFolder();
const store = storeIn(join(folder, 'store'));
afterAll(() => store.close());
const at = (file, tree, more) => ({ path: drawFixture(file), tree, ...more });
const from = (offset) => range(6).map((entry) => entry + offset);

describe('saved friends and aliases', () => {
  test('give columns, of which only the plain names are listed', async () => {
    const values = await evaluator(store, at('befriended', 'events'));
    expect(await values('d')).toEqual(from(400));
    expect(await values('other.shared - shared')).toEqual(Array(6).fill(200));
    expect(await values('half')).toEqual(from(150));
    const { columns } = store.catalogue.table(at('befriended', 'events')).info;
    expect(columns.map(({ name }) => name).join(' ')).toBe(
      'run event a shared as b bs c cs d ds total half plain scaled high twiceC',
    );
  });

  test('follow a rename', async () => {
    const renames = [
      { from: 'a', to: 'b' },
      { from: 'b', to: 'a' },
      { from: 'as', to: 'list' },
    ];
    const values = await evaluator(store, at('befriended', 'events'), { renames });
    expect(await values('high')).toEqual([0, 0, 0, 1, 1, 1]);
    expect(await values('Sum$(scaled)')).toEqual(await values('2 * Sum$(list)'));
  });

  test('that cannot be used are listed with the reason', async () => {
    const tables = await store.catalogue.open([at('befriended', 'events'), at('befriended', 'unlucky')]);
    const reasons = Object.fromEntries(
      tables.flatMap(({ info }) => info.unreadable.map((it) => [it.name, it.reason])),
    );
    expect(reasons).toMatchObject({
      e: expect.stringMatching(/friend.root:shuffled has an index/),
      g: expect.stringMatching(/shorter has another number of entries than .*unlucky: 3, and not 6/),
      h: expect.stringMatching(/7, and not 6/),
      gone: expect.stringMatching(/gone.root:gone cannot be found/),
      odd: expect.stringMatching(/alias that cannot be computed/),
      loop: expect.stringMatching(/in terms of itself/),
    });
  });
});

describe('lists within lists', () => {
  test('are the same in an RNTuple and in RVecs', async () => {
    const [tree, fields] = await Promise.all(
      ['lists', 'fields'].map((name) => evaluator(store, at('shapes', name))),
    );
    for (const formula of ['x', 'x[1][0]', 'x[][1]', 'x.size()', 'pairs[1][0]', 'clusters.cells[2]'])
      expect(await fields(formula), formula).toEqual(await tree(formula));
    expect(await tree('rvecs[2]')).toEqual(await tree('x[2]'));
    expect(await tree('words[1][2] == "aa"')).toEqual(await tree('x[1][2] > 0'));
  });

  test('give the element at two indices, or nothing past the end', async () => {
    const values = await evaluator(store, at('shapes', 'lists'));
    const cell = (i, j, k) => (j >= 0 && j < i % 4 && k < (i + 2 * j) % 5 ? 100 * i + 10 * j + k : null);
    expect(await values('x[1][0]')).toEqual(range(12).map((i) => cell(i, 1, 0)));
    expect(await values('x[n - 1][1]')).toEqual(range(12).map((i) => cell(i, (i % 4) - 1, 1)));
    expect(await values('Alt$(x[0][2], -1)')).toEqual(range(12).map((i) => cell(i, 0, 2) ?? -1));
    expect(await values('x - x[][0]')).toEqual(
      range(12).map((i) => range(i % 4).flatMap((j) => range((i + 2 * j) % 5))),
    );
  });

  test('count the lists, or the elements of one', async () => {
    const values = await evaluator(store, at('shapes', 'lists'));
    expect(await values('x.size()')).toEqual(range(12).map((i) => i % 4));
    expect(await values('x[1].size()')).toEqual(range(12).map((i) => (i % 4 > 1 ? (i + 2) % 5 : null)));
    expect(await values('pairs.size() + word.size()')).toEqual(range(12).map((i) => (i % 4) + (i % 3)));
  });

  test('give a row for each element, beside that of the outer list', async () => {
    const values = await evaluator(store, at('shapes', 'lists'), { objects: 'x' });
    const cells = range(12).flatMap((i) =>
      range(i % 4).flatMap((j) => range((i + 2 * j) % 5).map((k) => [i, j, k])),
    );
    expect(await values('x')).toEqual(cells.map(([i, j, k]) => 100 * i + 10 * j + k));
    expect(await values('v')).toEqual(cells.map(([i, j]) => i + j / 2));
  });

  test.each(['parquet', 'root'])('survive being converted to %s', async (format) => {
    const path = join(folder, `lists.${format}`);
    cliJson('convert', `${drawFixture('shapes')}:fields`, '--out', path);
    const [before, after] = await Promise.all(
      [at('shapes', 'fields'), { path, tree: null }].map((it) => evaluator(store, it)),
    );
    expect(await after('x[1]')).toEqual(await before('x[1]'));
  });
});

test('a vector has no method that it cannot compute', async () => {
  const values = await evaluator(store, at('shapes', 'vectors'));
  await expect(values('v3.M()')).rejects.toThrow(/M\(\) cannot be computed for v3/);
  await expect(values('p5.Pt()')).rejects.toThrow(/no vector p5/);
  await expect(values('p4.DeltaR(p4)')).rejects.toThrow(/deltaR/);
});

describe('added friends', () => {
  const write = (name, header, row, count = 400) => {
    mkdirSync(join(folder, name, '..'), { recursive: true });
    writeFileSync(join(folder, name), [header, ...range(count).map(row), ''].join('\n'));
    return join(folder, name);
  };
  const noise = (i) => Math.sin(i * 12.9898).toFixed(4);
  const events = ['one', 'two'].map((name) =>
    write(`mc/${name}.csv`, 'x,label', (i) => `${noise(i)},${i % 2}`),
  );
  const tag = (i) => (i % 2) + Number(noise(3 * i));
  const friends = ['one', 'two'].map((name) => write(`tags/${name}.csv`, 'tag', tag));
  const [model, session] = [join(folder, 'model.json'), join(folder, 'work.separatrix')];
  const mc = join(folder, 'mc');

  test('go with the file of their name, or else in order', async () => {
    const paired = async (given) =>
      [...(await pairFriends(events, given)).values()].flat().map(({ path }) => path);
    expect(await paired(friends.toReversed())).toEqual(friends);
    const others = ['q', 'p'].map((name) => write(`${name}.csv`, 'tag', tag));
    expect(await paired(others)).toEqual(others);
    await expect(paired([friends[0]])).rejects.toThrow(/1 friend for 2 files/);
  });

  test('are not taken in an order that crosses their names', async () => {
    const shifted = [friends[1], write('tags-too/zero.csv', 'tag', tag)];
    await expect(pairFriends(events, shifted)).rejects.toThrow(/two.csv would get .*zero.csv/);
  });

  describe('that number their events', () => {
    const numberOf = (i) => 5_000_000_000 + 7 * i;
    const numbered = write('numbered.csv', 'event,x,label', (i) => `${numberOf(i)},${noise(i)},${i % 2}`);
    const friendWith = (name, number) => write(`${name}.csv`, 'event,tag', (i) => `${number(i)},${tag(i)}`);
    const valuesWith = (path) =>
      evaluator(store, { path: numbered, tree: null, friends: [{ path, tree: null }] });

    test.each([
      ['the same numbers', numberOf],
      ['copies in float32', (i) => Math.fround(numberOf(i))],
      ['copies in 32 bits', (i) => numberOf(i) | 0],
      ['a count of the entries', (i) => i],
    ])('are read with %s', async (name, number) => {
      const values = await valuesWith(friendWith(name, number));
      expect(await values('tag')).toEqual(range(400).map((i) => expect.closeTo(tag(i), 9)));
    });

    test.each([
      [
        'two entries swapped',
        (i) => numberOf({ 8: 9, 9: 8 }[i] ?? i),
        /entry 8 its event is 5000000063, and not 5000000056/,
      ],
      [
        "another file's events",
        (i) => numberOf(i + 400),
        /entry 0 its event is 5000002800, and not 5000000000/,
      ],
    ])('are refused with %s', async (name, number, message) => {
      const values = await valuesWith(friendWith(name, number));
      await expect(values('tag')).rejects.toThrow(message);
      expect(await values('label')).toEqual(range(400).map((i) => i % 2));
    });

    test('are refused by train and by apply once they are out of order', () => {
      const [friend, own] = [friendWith('rewritten', numberOf), join(folder, 'numbered.json')];
      const train = () =>
        cli(
          'train',
          numbered,
          '--friend',
          `numbered=${friend}`,
          '--features',
          'tag',
          '--model',
          'fisher',
          '--out',
          own,
        );
      expect(train().status).toBe(0);
      friendWith('rewritten', (i) => numberOf(399 - i));
      const apply = (...out) => cli('apply', own, numbered, '--friends', friend, ...out);
      for (const { status, stderr } of [
        train(),
        apply('--out', join(folder, 'refused.csv')),
        apply('--out-dir', join(folder, 'refused')),
      ])
        expect([status, stderr]).toEqual([2, expect.stringMatching(/has them in another order/)]);
    });
  });

  test('are refused if they have another number of entries', () => {
    const { status, stderr } = cli(
      'inspect',
      events[0],
      '--friend',
      `one=${write('short.csv', 'tag', tag, 399)}`,
    );
    expect(stderr).toMatch(/short.csv has another number of entries than .*one.csv: 399, and not 400/);
    expect(status).not.toBe(0);
  });

  test('are trained on, kept in a session, and outdate scores when they change', () => {
    const moving = join(folder, 'moving');
    cpSync(join(folder, 'tags'), moving, { recursive: true });
    const data = [mc, '--label', 'label', '--friend', `mc=${moving}`];
    const trained = cliJson('train', ...data, '--set', 'trees=10', '--out', model, '--save', session);
    expect(trained.test.auc).toBeGreaterThan(0.7);
    expect(cli('apply', model, mc, '--out', join(folder, 'none.csv')).stderr).toMatch(/needs "tag"/);

    const kept = () =>
      cliJson('apply', model, mc, '--friends', moving, '--out-dir', join(folder, 'scores')).outputs.map(
        (it) => it.kept,
      );
    expect(kept()).toEqual([false, false]);
    const before = readFileSync(join(folder, 'scores/two.csv'), 'utf8');
    write('moving/two.csv', 'tag', (i) => -tag(i));
    expect(kept()).toEqual([true, false]);
    expect(readFileSync(join(folder, 'scores/two.csv'), 'utf8')).not.toBe(before);

    expect(cliJson('run', session, '--reload').test.auc).not.toBe(trained.test.auc);
    rmSync(moving, { recursive: true });
    expect(cliJson('run', session).test.auc).toBe(trained.test.auc);
  }, 60_000);

  test('come from a sample table, which gives them back', async () => {
    const table = write('samples.csv', 'name,files,role,friends', () => 'all,mc/*.csv,data,tags', 1);
    const { api, session: open } = await engineWith(table);
    const { samples } = open.analysis;
    expect(samples[0].sources.map((source) => source.friends[0].path)).toEqual(friends);
    const written = await api.sampleTable({});
    await api.setSamples({
      table: { ...written, rows: written.rows.map(({ number, cells }) => ({ number, cells })) },
    });
    expect(open.analysis.samples).toEqual(samples);
    write('samples.csv', 'name,files,role,friends', () => 'more,p.csv,data,short.csv', 1);
    await expect(api.openFiles({ paths: [table] })).rejects.toThrow(/row 2, column friends: The friend/);
  });
});

test("no output replaces a saved friend's file", () => {
  const own = join(folder, 'guarded');
  cpSync(join(drawFixture('friend'), '..'), own, { recursive: true });
  const friend = join(own, 'friend.root');
  const { stderr } = cli('convert', join(own, 'befriended.root:events'), '--no-guesses', '--out', friend);
  expect(stderr).toMatch(/friend.root: it is one of the inputs/);
  expect(readFileSync(friend)).toEqual(readFileSync(drawFixture('friend')));
});

test('a saved friend outdates scores, and an export computes aliases and methods', () => {
  const own = join(folder, 'saved');
  cpSync(join(drawFixture('friend'), '..'), own, { recursive: true });
  const [events, model] = [join(own, 'befriended.root:events'), join(own, 'model.json')];
  const fit = ['--test-fraction', '0', '--no-guesses', '--model', 'fisher', '--out', model];
  cliJson(
    'train',
    events,
    '--label',
    'run',
    '--features',
    'half',
    'y',
    '--define',
    'y=Sum$(cs) + other.shared * as.size()',
    ...fit,
  );
  const exported = (format) =>
    cliJson('export', model, '--format', format, '--out', join(own, `model.${format}`));
  expect(JSON.stringify(exported('cpp'))).toMatch(/takes the file's own columns/);
  expect(readFileSync(join(own, 'model.cpp'), 'utf8')).toMatch(/x\d: "b"/);

  const kept = () => cliJson('apply', model, events, '--out-dir', join(own, 'scores')).outputs[0].kept;
  expect([kept(), kept()]).toEqual([false, true]);
  copyFileSync(drawFixture('friend'), join(own, 'friend.root'));
  expect(kept()).toBe(false);

  const vectors = `${drawFixture('shapes')}:vectors`;
  cliJson(
    'train',
    vectors,
    '--label',
    'Entry$ % 2',
    '--features',
    'm',
    '--define',
    'm=p4.M() + Sum$(jets.Pt()) + jets.size()',
    ...fit,
  );
  expect(JSON.stringify(exported('cpp'))).toMatch(/takes the file's own columns/);
  expect(cliJson('apply', model, vectors, '--out', join(own, 'scores.csv')).scored).toBe(12);

  const lists = `${drawFixture('shapes')}:lists`;
  cliJson(
    'train',
    lists,
    '--label',
    'Entry$ % 2',
    '--features',
    'm',
    '--define',
    'm=Alt$(x[1][0], 0)',
    ...fit,
  );
  expect(JSON.stringify(exported('cpp'))).toMatch(/leaves the formulas to you, as .*lists within a list/);
  expect(cliJson('apply', model, lists, '--out', join(own, 'scores.csv')).scored).toBe(12);
}, 60_000);

test("under a variation that is a tree, the friend is that variation's own", async () => {
  const [path, friend] = ['varied.root', 'varied-friend.root'].map((name) => join(folder, name));
  const trees = (name, offsets) =>
    Object.entries(offsets).map(([tree, offset]) => ({
      name: tree,
      columns: [{ name, type: 'float64', list: false }],
      batches: [{ rows: 6, columns: [{ values: Float64Array.from(from(offset)) }] }],
    }));
  await writeFriendTrees(path, trees('x', { Events: 0, Events_jesUp: 10, Events_jesDown: 20 }));
  await writeFriendTrees(friend, trees('tag', { Events: 100, Events_jesUp: 200 }));
  const source = { path, tree: 'Events', number: 0, friends: [{ path: friend, tree: 'Events' }] };
  const events = await Events.open(
    store,
    analysisSchema.parse({ samples: [{ name: 'all', role: 'signal', sources: [source] }] }),
  );
  const under = (text) =>
    events.edited({ samples: variedSamples(events, { name: text, kind: 'tree', text }) });
  expect([...(await under('Events_jesUp').feature('tag'))]).toEqual(from(200));
  expect(under('Events_jesDown').schema.columns.has('tag')).toBe(false);
});
