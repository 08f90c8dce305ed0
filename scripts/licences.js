// Gathers the notices of all that is shipped: the bundles, the packages beside them, and what each of those has compiled in.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** Written by Vite's `build.license`. */
export const BUNDLED_LISTS = ['dist/bundled.json', 'dist/renderer/bundled.json'];
export const NOTICES = 'resources/notices';

const PREFACE = `Separatrix includes the work below. The desktop app also has Electron's and Chromium's notices, in
LICENSE.electron.txt and LICENSES.chromium.html. The Linux archive has Node's, in node/licences.txt.`;
const RULE = '-'.repeat(80);

export const read = (path) => readFileSync(path, 'utf8').trim();
export const readJson = (path) => JSON.parse(read(path));
export const licenceText = (name) => read(`${NOTICES}/${name}.txt`);

/** In the form of Vite's lists. */
function installed(name) {
  const folder = `node_modules/${name}`;
  const { version, license } = readJson(`${folder}/package.json`);
  const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  // Vite's goes on to the licences of its own bundle, which is not shipped.
  const [text] = read(`${folder}/${file}`).split('# Licenses of bundled dependencies');
  return { name, version, identifier: license, text: text.trim() };
}

function packageNotice({ name, version, identifier, text }) {
  // Its packages name the MIT licence, but hold no copy of it.
  if (name.startsWith('onnxruntime-')) text = `Copyright (c) Microsoft Corporation\n\n${licenceText('MIT')}`;
  if (!text) throw new Error(`The package ${name} holds no licence.`);
  const notices = ['NOTICE', 'NOTICE.txt'].map((file) => `node_modules/${name}/${file}`).filter(existsSync);
  return [`${name} ${version} (${identifier})`, [...notices.map(read), text].join('\n\n')];
}

function packages() {
  // An optional package holds one system's binary, under the licence of the package that loads it.
  const unbundled = Object.entries(readJson('package-lock.json').packages)
    .filter(([folder, { dev, optional }]) => folder && !dev && !optional)
    .map(([folder]) => folder.replace('node_modules/', ''));
  // The bundlers add loaders of their own.
  return [...BUNDLED_LISTS.flatMap(readJson), ...[...unbundled, 'rolldown', 'vite'].map(installed)];
}

/** Each is a name, the file of its licence, and the copyright if that file names none. */
function embeddedWorks() {
  return Object.entries(readJson(`${NOTICES}/embedded.json`)).flatMap(([host, { works }]) =>
    works.map(([name, licence, copyright]) => [
      [`${name}, in ${host}`, copyright].filter(Boolean).join('\n  '),
      licenceText(licence),
    ]),
  );
}

/** Each notice is a title and a text. Those with the same text share it. */
export function formatNotices(preface, notices) {
  const titlesOf = new Map();
  for (const [title, text] of new Map(notices)) titlesOf.set(text, [...(titlesOf.get(text) ?? []), title]);
  const sections = [...titlesOf].map(([text, titles]) => [RULE, ...titles, RULE, text].join('\n'));
  return `${[preface, ...sections].join('\n\n')}\n`;
}

export function writeLicences() {
  const notices = [
    ['The Inter typeface (OFL-1.1)', read('node_modules/@expo-google-fonts/inter/LICENSE_FONT')],
    ["GCC's C++ library, in the kernels for Linux", licenceText('GCC-exception-3.1')],
    ...packages().map(packageNotice),
    ...embeddedWorks(),
  ];
  writeFileSync('dist/licences.txt', formatNotices(PREFACE, notices));
}
