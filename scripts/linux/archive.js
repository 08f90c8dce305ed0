// The command line and the browser app with a Node of their own, to be unpacked anywhere.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { formatNotices, licenceText, read, readJson } from '../licences.js';
import { provide } from '../peers.js';
import { run } from '../run.js';
import { PORTABLE_ADDON } from './addon.js';

const ADDONS = ['', '-avx2', '-avx512'].map((suffix) => `build/Release/separatrix${suffix}.node`);

/** Copies the files, and not the links to them. */
function copy(paths, from, to) {
  for (const path of paths) cpSync(realpathSync(join(from, path)), join(to, path));
}

/** The same files as electron.config.ts names, but for the window's icon. */
function copyApp(top) {
  const packages = Object.entries(readJson('package-lock.json').packages)
    .filter(([folder, { dev }]) => folder && !dev && !/(node-addon-api|-musl)$/.test(folder))
    .map(([folder]) => `${folder}/**`);
  copy(globSync(['package.json', 'dist/**', '!dist/**/bundled.json', ...packages]), '.', top);
  copy(ADDONS, PORTABLE_ADDON, top);
}

/** Node, and the libraries beside it that it loads, as paths within the prefix. */
function nodeFiles(prefix) {
  const loaded = execFileSync('ldd', [join(prefix, 'bin/node')], { encoding: 'utf8' });
  const paths = [...loaded.matchAll(/=> (.+) \(0x/g)].map(([, path]) => relative(prefix, path));
  return ['bin/node', ...paths.filter((path) => !path.startsWith('..'))];
}

/** The title and licence of each conda package that some of these files come from. */
function noticesOf(files, prefix) {
  return globSync('conda-meta/*.json', { cwd: prefix, absolute: true })
    .sort()
    .map(readJson)
    .map((record) => ({ ...record, held: files.filter((path) => record.files.includes(path)) }))
    .filter(({ held }) => held.length > 0)
    .map(({ name, version, license, held, extracted_package_dir: unpacked }) => {
      const info = join(unpacked, 'info');
      const texts = readdirSync(info).includes('licenses')
        ? globSync('licenses/**', { cwd: info, absolute: true }).sort().map(read)
        : license.split(' WITH ').map(licenceText);
      const names = held.map((path) => basename(path)).join(', ');
      return [`${name} ${version} (${license}), in ${names}`, texts.join('\n\n')];
    });
}

const NODE_PREFACE = `The node folder holds conda-forge's builds of the work below. The feedstock of each, under
https://github.com/conda-forge, names its source code.`;

/** Gives the archive's path. */
export function buildArchive(output) {
  // OpenSSL reads its settings from under the prefix. Only root can write to this one, on a shared machine too.
  provide({ SEPARATRIX_NODE: ['nodejs=24'] }, ['--relocate-prefix', '/opt/Separatrix']);
  const prefix = realpathSync(process.env.SEPARATRIX_NODE);

  const { name, version } = readJson('package.json');
  const staging = mkdtempSync(join(tmpdir(), 'separatrix-archive-'));
  const top = join(staging, `${name}-${version}`);
  copyApp(top);
  const files = nodeFiles(prefix);
  copy(files, prefix, join(top, 'node'));
  cpSync('resources/installers/separatrix-archive', join(top, 'bin/separatrix'));
  writeFileSync(join(top, 'node/licences.txt'), formatNotices(NODE_PREFACE, noticesOf(files, prefix)));

  const archive = resolve(output, `${name}-${version}-linux-x86_64.tar.gz`);
  const forAnyone = ['--owner=0', '--group=0', '--numeric-owner', '--mode=u+w,go=rX'];
  run('tar', ['--create', '--gzip', '--file', archive, ...forAnyone, '--directory', staging, basename(top)]);
  rmSync(staging, { recursive: true });
  return archive;
}
