// Gathers the licences of all that the bundles hold. Packages that are loaded at run time carry their own.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/** Written by Vite's `build.license`. */
export const BUNDLED_LISTS = ['dist/bundled.json', 'dist/renderer/bundled.json'];

const PREFACE = `Separatrix includes the work below. DuckDB and the decompressors are in the app's node_modules folder.`;
const RULE = '-'.repeat(80);

const read = (path) => readFileSync(path, 'utf8').trim();

function bundledWorks() {
  const mit = read('node_modules/node-addon-api/LICENSE.md');
  // Its package names the MIT licence, but holds no copy of it.
  const onnxRuntime = `Copyright (c) Microsoft Corporation\n\n${mit.slice(mit.indexOf('Permission'))}`;
  const packages = BUNDLED_LISTS.flatMap((list) => JSON.parse(read(list))).map(
    ({ name, version, identifier, text }) => {
      const licence = name.startsWith('onnxruntime-') ? onnxRuntime : (text ?? 'No text is given.');
      const notice = `node_modules/${name}/NOTICE`;
      return [
        `${name} ${version} (${identifier})`,
        existsSync(notice) ? `${read(notice)}\n\n${licence}` : licence,
      ];
    },
  );
  return [
    ['The Inter typeface (OFL-1.1)', read('node_modules/@expo-google-fonts/inter/LICENSE_FONT')],
    ['node-addon-api (MIT)', mit],
    ...new Map(packages),
  ];
}

export function writeLicences() {
  const titlesOf = new Map();
  for (const [title, text] of bundledWorks()) titlesOf.set(text, [...(titlesOf.get(text) ?? []), title]);
  const sections = [...titlesOf].map(([text, titles]) => [RULE, ...titles, RULE, text].join('\n'));
  writeFileSync('dist/licences.txt', `${[PREFACE, ...sections].join('\n\n')}\n`);
}
