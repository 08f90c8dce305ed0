// electron-builder's own rpm has a fixed list of requirements. rpmbuild reads them from the binaries.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { run } from '../run.js';

/** Packs the `unpacked` app, and gives the package's path. */
export function buildRpm(unpacked, output) {
  const { name, version, description } = JSON.parse(readFileSync('package.json', 'utf8'));
  const file = `${name}-${version}-linux-x86_64.rpm`;
  const staging = mkdtempSync(join(tmpdir(), 'separatrix-rpm-'));
  const macros = {
    _topdir: staging,
    _rpmdir: resolve(output),
    _rpmfilename: file,
    // A version may hold no dash, and a tilde sorts a prerelease first.
    app_version: version.replaceAll('-', '~'),
    app_description: description,
    app_folder: resolve(unpacked),
    icons: resolve('resources/icons'),
  };
  const definitions = Object.entries(macros).flatMap((macro) => ['--define', macro.join(' ')]);
  run('rpmbuild', ['-bb', '--quiet', ...definitions, 'resources/installers/separatrix.spec'], {
    remedy: "It is in Debian's package rpm, and in Fedora's rpm-build.",
  });
  rmSync(staging, { recursive: true });
  return resolve(output, file);
}
