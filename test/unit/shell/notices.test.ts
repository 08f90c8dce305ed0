import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import embedded from '../../../resources/notices/embedded.json' with { type: 'json' };

const read = (path) => readFileSync(path, 'latin1');
const notices = readFileSync('dist/licences.txt', 'utf8');

test('the notices cover the bundles, the packages beside them, the font and what ONNX Runtime holds', () => {
  const versions = { ...manifest.dependencies, ...manifest.devDependencies };
  for (const name of [...Object.keys(manifest.dependencies), 'hono', 'onnxruntime-web', 'svelte', 'zod'])
    expect(notices).toContain(`\n${name} ${versions[name]} (`);
  for (const words of ['SIL OPEN FONT LICENSE', 'Apache Arrow JavaScript', 'google/XNNPACK', 'Eigen'])
    expect(notices).toContain(words);
});

test.for(Object.entries(embedded))(
  'what %s has compiled in was listed for this version',
  ([name, listed]) => {
    expect(JSON.parse(read(`node_modules/${name}/package.json`)).version).toBe(listed.version);
  },
);

// A namespace, as it is mangled. DuckDB renames that of each library which it takes in.
const NAMESPACE = /_ZN(\d\d)(duckdb_\w+)/g;

test.runIf(process.platform === 'linux')("each library that DuckDB's binary names has a notice", () => {
  const binary = read(globSync('node_modules/@duckdb/*/libduckdb.so')[0]);
  const found = new Set(
    [...binary.matchAll(NAMESPACE)].map(([, length, rest]) => rest.slice('duckdb_'.length, Number(length))),
  );
  expect(found.size).toBeGreaterThan(5);
  const listed = JSON.stringify(embedded['@duckdb/node-bindings'].works).toLowerCase();
  expect([...found].filter((library) => !listed.includes(library))).toEqual([]);
});
