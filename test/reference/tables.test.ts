import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { describe, expect, test, vi } from 'vitest';
import { writePages } from '../../src-main/kernels/buffers.ts';
import { readNumbers } from '../support/parquet-numbers.ts';
import { hasPeers, python } from '../support/peers.ts';
import { hasRealData, realFile } from '../support/real-data.ts';
import { tableReader } from '../support/tables.ts';

vi.mock('../../src-main/kernels/buffers.ts', { spy: true });

const { folder, catalogue, read, save } = await tableReader();

// JSON has neither NaN nor long integers, so the one becomes null and the others text.
const PLAIN = `
import numpy as np, pandas as pd, pyarrow as pa, pyarrow.parquet as pq
def plain(value):
    if hasattr(value, 'tolist'): value = value.tolist()
    if isinstance(value, dict): return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list): return [plain(item) for item in value]
    if isinstance(value, bytes): return value.decode()
    if isinstance(value, int) and abs(value) >= 2**53: return str(value)
    return None if value != value else value + 0.0 if isinstance(value, float) else value
`;
const plain = (values) =>
  JSON.parse(
    JSON.stringify(values, (_, value) =>
      typeof value !== 'bigint' ? value : Number.isSafeInteger(Number(value)) ? Number(value) : String(value),
    ),
  );

describe.skipIf(!hasPeers || !hasRealData)('the public files against pandas', () => {
  const files = hasRealData ? readdirSync(realFile(''), { recursive: true }) : [];
  test.each(files.filter((name) => /\.(csv|txt|data|parquet)$/.test(name)))('%s', async (name) => {
    const expected = python(
      `${PLAIN}
path, spaced, headless = given
if path.endswith('.parquet'): frame = pd.read_parquet(path)
else: frame = pd.read_csv(path, sep=r'\\s+' if spaced else ',', header=None if headless else 0, na_values='?', float_precision='round_trip')
answer = {f'c{name + 1}' if headless else name: plain(frame[name]) for name in frame}`,
      [
        realFile(name),
        /^(aleph|course|regression.data_calib)/.test(name),
        /^(uci|course|regression.data_calib)/.test(name),
      ],
    );
    const { values, skipped, unreadable } = await read(realFile(name));
    expect(Object.keys(values)).toEqual(Object.keys(expected));
    expect(JSON.stringify(plain(values)) === JSON.stringify(expected)).toBe(true);
    expect([skipped, unreadable]).toEqual([undefined, []]);
  });
});

describe.skipIf(!hasPeers)('files that the peers write', () => {
  /** The script saves files in the working folder, and puts each one's columns in `expected`. */
  async function compare(script) {
    const expected = python(
      `${PLAIN}\nimport os; os.chdir(given); random = np.random.default_rng(1); expected = {}\n${script}\nanswer = plain(expected)`,
      folder,
    );
    expect(Object.keys(expected).length).toBeGreaterThan(0);
    for (const [name, columns] of Object.entries(expected)) {
      expect(plain((await read(join(folder, name))).values), name).toEqual(columns);
    }
  }

  test('HDF5 chunks that are deflated, among other filters and in any layout', () =>
    compare(`
import h5py, tables
x = random.integers(99, size=(1000, 3)) / 4
for name, libver, options in [
    ('plain', 'earliest', dict(chunks=(300, 3))),
    ('tiles', 'latest', dict(chunks=(77, 2), shuffle=True, fletcher32=True, maxshape=(None, None))),
    ('big', 'latest', dict(chunks=(1000, 3), dtype='>f4')),
    ('scaled', 'earliest', dict(chunks=(300, 3), scaleoffset=2)),
    ('holes', 'earliest', dict(chunks=(100, 3), fillvalue=7)),
]:
    with h5py.File(name + '.h5', 'w', libver=libver) as file:
        data = file.create_dataset('X', x.shape, **{'dtype': 'f8', 'compression': 'gzip', **options})
        data[:800] = x[:800]
        if name == 'holes': data.id.write_direct_chunk((900, 0), x[900:].tobytes(), filter_mask=1)
    with h5py.File(name + '.h5') as file: expected[name + '.h5'] = {f'c{at + 1}': file['X'][:, at] for at in range(3)}
with tables.open_file('checked.h5', 'w') as file:
    file.create_carray('/', 'x', obj=x[:, 0].copy(), chunkshape=(300,), filters=tables.Filters(1, fletcher32=True))
expected['checked.h5'] = {'x': x[:, 0]}`));

  test("Arrow's text and nulls, in buffers large enough to be unpacked on other threads", () =>
    compare(`
words = np.array(['', 'ttbar', 'Z→ττ', 'thirteen byte', 'twelve bytes', 'long ' * 40, 'μ' * 70, None])[random.integers(8, size=9001)]
gaps, x = random.random(len(words)) < 0.3, random.choice([0.5, np.nan, -2], len(words))
table = pa.table({
    'text': pa.array(words), 'large': pa.array(words, pa.large_string()), 'view': pa.array(words, pa.string_view()),
    'kind': pa.array(words).dictionary_encode(), 'nulls': pa.array(words).dictionary_encode('encode'),
    'x': pa.array(x, mask=gaps), 'n': pa.array(np.arange(len(x)), mask=gaps), 'flag': pa.array(x > 0, mask=gaps)})
for codec in ['lz4', 'zstd']:
    with pa.ipc.new_file(codec + '.arrow', table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as file:
        file.write_table(table, 8999)
    expected[codec + '.arrow'] = table.to_pydict()`));

  test("Arrow's floats that LZ4 stores as they are, in one block or several, or with one that it packs", () =>
    compare(`
noise = random.normal(size=20_001)
table = pa.table({'x': noise, 'y': noise.astype('f4'), 'mixed': np.where(np.arange(len(noise)) < 9000, 1.0, noise),
    'gaps': pa.array(noise, mask=noise > 1)})
with pa.ipc.new_file('stored.arrow', table.schema, options=pa.ipc.IpcWriteOptions(compression='lz4')) as file:
    file.write_table(table, 17_000)
with pa.ipc.new_stream('stored.arrows', table.schema, options=pa.ipc.IpcWriteOptions(compression='lz4')) as file:
    file.write_table(table, 17_000)
expected['stored.arrow'] = expected['stored.arrows'] = table.to_pydict()`));

  test("Arrow's numbers go from file to part in the kernel, after fields of every layout, and in batches of any size", async () => {
    const { paths, values } = python(
      `${PLAIN}
import itertools
random, rows, paths = np.random.default_rng(3), 17_003 + 5 + 16_384 + 9, []
x, gaps = random.normal(size=rows), random.random(rows) < 0.2
kinds = {'f4': x.astype('f4'), 'f8': np.where(x > 2, np.nan, x), 'i4': (x * 9).astype('i4'), 'i8': np.arange(rows) - 2**40, 'u8': np.arange(rows, dtype='u8')}
numbers = {**{name: pa.array(column) for name, column in kinds.items()}, 'none': pa.array(x, mask=np.ones(rows, bool)),
    **{f'{name}_gaps': pa.array(column, mask=gaps) for name, column in kinds.items()}}
words = pa.array(np.array(['a', 'longer than twelve bytes'])[gaps * 1])
lists = pa.ListArray.from_arrays(np.arange(rows + 1), x)
unread = {'null': pa.nulls(rows), 'day': numbers['i4'].cast(pa.date32()), 'bytes': words.cast(pa.binary()), 'byte_view': words.cast(pa.binary_view()),
    'map': pa.MapArray.from_arrays(np.arange(rows + 1), words, x)}
others = {'text': words, 'view': words.cast(pa.string_view()), 'kind': words.dictionary_encode(), 'flag': pa.array(gaps), 'list': lists,
    'pair': pa.FixedSizeListArray.from_arrays(np.repeat(x, 2), 2), 'mu': pa.StructArray.from_arrays([x, lists], ['pt', 'hits'])}
union = {'union': pa.UnionArray.from_dense(pa.array(np.zeros(rows, 'i1')), pa.array(np.arange(rows, dtype='i4')), [pa.array(x)])}
for codec, before in [*itertools.product([None, 'lz4', 'zstd'], [unread, {**unread, **others}]), (None, union)]:
    table = pa.table({**before, **numbers})
    paths.append(f'{given}/numbers-{len(paths)}.arrow')
    with pa.ipc.new_file(paths[-1], table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as file:
        for first, count in (0, 17_003), (17_003, 5), (17_008, 16_384), (33_392, 9): file.write_table(table.slice(first, count))
answer = {'paths': paths, 'values': plain({name: column.to_pylist() for name, column in numbers.items()})}`,
      folder,
    );
    const names = Object.keys(values);
    for (const path of paths) {
      const kernel = vi.mocked(writePages).mockClear();
      const [throughSql, [[{ parts }]]] = [await read(path), await catalogue.expand([path])];
      const batches = kernel.mock.calls.map(([{ rows, columns }]) => [rows, columns.length]);
      expect(batches).toEqual(
        path === paths.at(-1) ? [] : [17_003, 16_384, 9].map((rows) => [rows, names.length]),
      );
      const byPyarrow = python(
        `${PLAIN}\nanswer = plain(pq.read_table(given[0], columns=given[1]).to_pydict())`,
        [parts[0].path, names],
      );
      for (const found of [
        plain(throughSql.values),
        (await readNumbers(folder, [path], names)).values,
        byPyarrow,
      ])
        for (const name of names)
          expect(found[name].join() === values[name].join(), `${path} ${name}`).toBe(true);
    }
  });

  test("Arrow's one long batch becomes several row groups, with its text and flags in step", async () => {
    const path = join(folder, 'long.arrow');
    python(
      `${PLAIN}
n = np.arange(2 * 2**17 + 3)
table = pa.table({'flag': n % 3 == 0, **{f'x{k}': pa.array(n + k / 8, mask=n % 7 == k) for k in range(8)}, 'text': (n % 10).astype(str), 'n': n})
with pa.ipc.new_file(given, table.schema, options=pa.ipc.IpcWriteOptions(compression='lz4')) as file: file.write_table(table)
answer = None`,
      path,
    );
    const rows = range(2 * 2 ** 17 + 3);
    const numbers = Object.fromEntries(
      range(8).map((k) => [`x${k}`, rows.map((n) => (n % 7 === k ? null : n + k / 8))]),
    );
    const expected = {
      ...numbers,
      n: rows,
      flag: rows.map((n) => n % 3 === 0),
      text: rows.map((n) => n % 10),
    };
    const { values } = await read(path);
    for (const name in expected) expect(values[name].join() === expected[name].join(), name).toBe(true);
    const direct = (await readNumbers(folder, [path], Object.keys(numbers))).values;
    for (const name in numbers) expect(direct[name].join() === numbers[name].join(), name).toBe(true);
  });

  test('NumPy matrices of every type, byte order and axis order', () =>
    compare(`
for kind in '? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8'.split():
    for order in '<C', '<F', '>C', '>F':
        dtype = np.dtype(order[0] + kind)
        x = random.integers(0, 2 if kind == '?' else 256, 150 * dtype.itemsize, np.uint8).view(dtype).reshape(50, 3)
        if dtype.kind == 'f': x[np.isinf(x) | (x == 0)] = np.nan
        name = f"{dtype.name}-{'<>'.index(order[0])}{order[1]}.npy"
        np.save(name, np.asarray(x, order=order[1]))
        expected[name] = {f'c{i + 1}': x[:, i] for i in range(3)}`));

  test('NumPy records and archives', () =>
    compare(`
dtype = np.dtype([('η', '>f4'), ("it's", 'i1'), ('hits', 'i2', (3,)), ('mu', [('pt', 'f8')]), ('s', 'S4'), ('u', '>U3'), ('day', 'M8[D]')], align=True)
x = np.array([(1.5, -2, [1, 2, 3], (4.5,), b'ab', 'τ𝜈', '2020-01-01'), (np.nan, 3, [4, 5, 6], (-1,), b'abcd', '', '2020-01-02')], dtype)
np.save('records.npy', x)
expected['records.npy'] = {**{name: x[name] for name in ['η', "it's", 'hits', 's', 'u']}, 'mu.pt': x['mu']['pt']}
X, y = np.asfortranarray(random.normal(size=(600_000, 2)).round(2) + 0), random.integers(0, 2, 600_000)
np.savez_compressed('xy.npz', X=X, y=y, names=['a', 'b'], notes=np.array({'a': 1}))
expected['xy.npz'] = {'c1': X[:, 0], 'c2': X[:, 1], 'y': y}
np.savez('vectors.npz', pt=X[:9, 0], label=y[:9])
expected['vectors.npz'] = {'pt': X[:9, 0], 'label': y[:9]}`));

  test('Parquet and text from pyarrow, pandas and NumPy', () =>
    compare(`
columns = {'pt': pa.array([1.5, float('nan'), None], pa.float32()), 'Pt': pa.array([1, 2, 2**64 - 1], pa.uint64()),
    'half': pa.array(np.array([1, 0.5, 2], 'f2')), 'kind': pa.array(['s', None, 'b']).dictionary_encode(),
    'jets': pa.array([[1.0, None], [], [2.0]], pa.large_list(pa.float64())), 'pair': pa.array([[1, 2]] * 3, pa.list_(pa.int8(), 2))}
for codec in 'none', 'snappy', 'gzip', 'zstd', 'lz4', 'brotli':
    pq.write_table(pa.table(columns), f'{codec}.parquet', compression=codec, row_group_size=2)
    expected[f'{codec}.parquet'] = {name: column.to_pylist() for name, column in columns.items()}
x = random.normal(size=(200, 4))
np.savetxt('savetxt.txt.gz', x, header='0th a b c')
expected['savetxt.txt.gz'] = dict(zip(['0th', 'a', 'b', 'c'], x.T))
pd.DataFrame(x).to_csv('index.csv', sep=';', decimal=',', encoding='utf-16')
expected['index.csv'] = {'c1': np.arange(200), **dict(zip('0123', x.T))}`));

  test("pyarrow's pages of numbers are unpacked, in each codec, version and encoding", async () => {
    const { paths, values } = python(
      `${PLAIN}
import itertools
random, rows, paths = np.random.default_rng(2), 1500, []
x, gaps = random.normal(size=rows), random.random(rows) < 0.2
gaps[400:900] = True
kinds = {'f4': x.astype('f4'), 'f8': x.round(1) + 0.5, 'i1': (x * 9).astype('i1'), 'i8': np.arange(rows) // 7 - 2**40, 'flag': x > 1}
table = pa.table({**kinds, **{f'{name}_gaps': pa.array(column, mask=gaps) for name, column in kinds.items()}})
required = pa.schema([field.with_nullable(field.name not in kinds) for field in table.schema])
# A small dictionary overflows, and plain pages follow it.
layouts = [{}, {'dictionary_pagesize_limit': 900, 'version': '1.0'}, {'use_dictionary': False},
    {'use_dictionary': False, 'use_byte_stream_split': [name for name in table.column_names if 'flag' not in name]}]
for codec, version, layout in itertools.product(['none', 'snappy', 'zstd', 'lz4'], ['1.0', '2.0'], layouts):
    paths.append(f'{given}/pages-{len(paths)}.parquet')
    pq.write_table(table if random.random() < 0.5 else table.cast(required), paths[-1], compression=codec, data_page_version=version,
        row_group_size=1100, data_page_size=500, write_batch_size=150, **layout)
answer = {'paths': paths, 'values': {name: [None if value is None else float(value) for value in column] for name, column in table.to_pydict().items()}}`,
      folder,
    );
    const read = await readNumbers(folder, paths, Object.keys(values));
    expect(read.unpacked).toBe(10);
    for (const [name, column] of Object.entries(values))
      expect(read.values[name].join() === paths.flatMap(() => column).join(), name).toBe(true);
  });

  test('pyarrow reads our parts', async () => {
    const [[{ parts }]] = await catalogue.expand([save('x,id,kind\n1.5,18446744073709551615,é\n,1,\n')]);
    expect(python(`${PLAIN}\nanswer = plain(pq.read_table(given).to_pydict())`, parts[0].path)).toEqual({
      x: [1.5, null],
      id: ['18446744073709551615', 1],
      kind: ['é', null],
    });
  });
});
