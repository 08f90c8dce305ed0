// Gathers the licences of all that the bundles hold. Packages that are loaded at run time carry their own.
import { readFileSync, writeFileSync } from 'node:fs';

/** Written by Vite's `build.license`. */
export const BUNDLED_LISTS = ['dist/bundled.json', 'dist/renderer/bundled.json'];

const NO_TEXT = 'Its package names this licence, and holds no copy of it.';

const read = (path) => readFileSync(path, 'utf8');

export function writeLicences() {
  const packages = BUNDLED_LISTS.flatMap((list) => JSON.parse(read(list)));
  const notices = new Map([
    ['The Inter typeface (OFL-1.1)', read('node_modules/@expo-google-fonts/inter/LICENSE_FONT')],
    ['node-addon-api (MIT)', read('node_modules/node-addon-api/LICENSE.md')],
    ...packages.map(({ name, version, identifier = 'see below', text = NO_TEXT }) => [
      `${name} ${version} (${identifier})`,
      text,
    ]),
  ]);
  const sections = [...notices].map(
    ([title, text]) => `${title}\n${'='.repeat(title.length)}\n\n${text.trim()}\n`,
  );
  const preface =
    "Separatrix includes the work below. DuckDB and the decompressors are in the app's node_modules folder.\n";
  writeFileSync('dist/licences.txt', [preface, ...sections].join('\n\n'));
}
