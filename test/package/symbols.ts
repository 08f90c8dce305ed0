import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { globSync } from 'tinyglobby';

/** The newest symbol versions that Enterprise Linux 8 has: glibc 2.28, and the libraries of GCC 8. */
const EL8 = { GLIBC: '2.28', GLIBCXX: '3.4.25', CXXABI: '1.3.11', GCC: '7.0.0' };

/** A version with no number, such as GLIBC_ABI_DT_RELR, sorts after all that have one. */
function isTooNew(version) {
  const [, family, number] = /^([^_]*)_?(.*)/.exec(version);
  return family in EL8 && number.localeCompare(EL8[family], 'en', { numeric: true }) > 0;
}

export const binariesIn = (folder) =>
  globSync('**', { cwd: folder, dot: true }).filter(
    (path) => readFileSync(join(folder, path)).toString('latin1', 0, 4) === '\x7fELF',
  );

/** What these binaries need that neither they nor EL8 have, and the folders of this machine that they would search. */
export function obstaclesOnEl8(folder, binaries = binariesIn(folder)) {
  const shipped = binaries.map((path) => basename(path));
  return binaries.flatMap((path) => {
    const listing = execFileSync('readelf', ['--wide', '--dynamic', '--version-info', join(folder, path)], {
      encoding: 'utf8',
      env: { ...process.env, LC_ALL: 'C' },
      maxBuffer: 2 ** 28,
    });
    const versions = listing
      .split('File: ')
      .slice(1)
      .filter((needs) => !shipped.includes(needs.split(' ')[0]))
      .flatMap((needs) => needs.match(/(?<=Name: )\S+/g));
    const searched = /Library r(?:un)?path: \[(.*)\]/.exec(listing)?.[1].split(':') ?? [];
    return [...versions.filter(isTooNew), ...searched.filter((place) => !place.startsWith('$ORIGIN'))].map(
      (obstacle) => `${path}: ${obstacle}`,
    );
  });
}
