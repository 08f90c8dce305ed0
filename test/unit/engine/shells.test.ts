import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { shellLine } from '../../../src-main/engine/shells.ts';
import { CLI } from '../../support/browser.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { isWindows } from '../../support/system.ts';

// An installed app whose command line only prints its arguments, and fails if the first is "fail".
const app = join(scratchFolder(), 'Program Files (x86)');
const [bin, dist] = ['bin', 'app/dist'].map((name) => join(app, 'resources', name));
for (const folder of [bin, dist]) mkdirSync(folder, { recursive: true });
writeFileSync(
  join(dist, 'cli.js'),
  `const typed = process.argv.slice(2);
  const words = typed[0] === '-' ? JSON.parse(require('node:fs').readFileSync(0, 'utf8')) : typed;
  console.log(encodeURIComponent(JSON.stringify(words)));
  process.exitCode = Number(words[0] === 'fail');`,
);
if (isWindows) {
  copyFileSync(resolve('resources/installers/separatrix.cmd'), join(bin, 'separatrix.cmd'));
  copyFileSync(process.execPath, join(app, 'Separatrix.exe'));
} else {
  const script = `#!/bin/sh\nexec '${process.execPath}' '${join(dist, 'cli.js')}' "$@"\n`;
  for (const name of ['separatrix', 'separatrix.cmd'])
    writeFileSync(join(bin, name), script, { mode: 0o755 });
}

const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, HOME: app };
const options = { env, cwd: dist, encoding: 'utf8' };
const powerShell = process.env.SEPARATRIX_POWERSHELL
  ? join(process.env.SEPARATRIX_POWERSHELL, 'bin/pwsh')
  : 'pwsh';
const offline = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };

/** Gives what the line prints, and null where the shell is not installed. */
function run(program, line) {
  if (program === 'cmd') return isWindows ? spawnSync(line, { ...options, shell: true }).stdout : null;
  if (isWindows) return null;
  if (program !== 'pwsh') return spawnSync(program, ['-c', line], options).stdout ?? null;
  // This is how every version passes words to a batch file.
  const script = join(app, 'line.ps1');
  writeFileSync(script, `$PSNativeCommandArgumentPassing = 'Legacy'\n${line}`);
  const own = { ...options, env: { ...env, ...offline } };
  return spawnSync(powerShell, ['-NoProfile', '-File', script], own).stdout ?? null;
}

const USUAL = [
  [
    'train',
    'C:\\My runs\\a.root:dir/tree',
    'D:\\out\\',
    'D:\\my out\\',
    '\\\\server\\share',
    '--set',
    'rate=0.1',
  ],
  [
    'cv',
    '--cut',
    'pt>20&&!(a|b)',
    'x^2 < 4 || !ok',
    'a!b',
    "it's",
    '$HOME',
    '~',
    '*.root',
    '{a,b}',
    '=x',
    '',
  ],
  ['apply', '-999', '1e3', '007', '-1.5', 'a,b', '@x', '#1', 'a;b', '`a`', '(a)', 'Δη ‘μ’'],
  ['study', '{"kind":"stack","title":"a & \\"b\\""}', '%PATH%', 'event % 2', '--%', 'Δη'],
];
const sign = fc.constantFrom(...' !"#$%&\'()*+,-./:;<=>?@[\\]^`{|}~an1é’“–');
const words = (unit) => fc.array(fc.string({ unit, maxLength: 6 }), { minLength: 150, maxLength: 150 });
// Without these two signs, the words are quoted and not piped.
const RANDOM = [sign, sign.filter((it) => !'"%'.includes(it))].map((unit) => [
  'random',
  ...fc.sample(words(unit), 1)[0],
]);

describe.each([
  ...['sh', 'bash', 'zsh', 'tcsh', 'fish'].map((program) => [program, 'sh']),
  ['pwsh', 'powershell'],
  ['cmd', 'cmd'],
])('in %s', (program, shell) => {
  function received(commands, skip) {
    const line = shellLine(
      commands.map((own) => ['separatrix', ...own]),
      shell,
    );
    const printed = run(program, line) ?? skip('That shell is not installed.');
    return (printed.match(/\S+/g) ?? []).map((text) => JSON.parse(decodeURIComponent(text)));
  }

  test('every word arrives as it was', ({ skip }) => {
    expect(received([...USUAL, ...RANDOM], skip)).toEqual([...USUAL, ...RANDOM]);
  });

  test('a command runs only if the last has succeeded', ({ skip }) => {
    skip(isWindows && 'WINEPREFIX' in process.env, "Wine's cmd takes && for &.");
    expect(received([['one'], ['fail'], ['never']], skip)).toEqual([['one'], ['fail']]);
    expect(received([['fail', '%'], ['never']], skip)).toEqual([['fail', '%']]);
  });
});

test.runIf(isWindows)("the installed batch file exits with the command's status", () => {
  const statusOf = (line) => spawnSync(line, { ...options, shell: true }).status;
  expect([statusOf('separatrix one'), statusOf('separatrix fail')]).toEqual([0, 1]);
});

test('a line that is too long for a batch file is piped', () => {
  const names = Array.from({ length: 1000 }, (_, at) => `feature${at}`);
  expect(shellLine([['separatrix', ...names]], 'powershell')).toMatch(
    /^'\["feature0",.*' \| separatrix.cmd -$/,
  );
});

test('SEPARATRIX_SHELL chooses the shell, and a wrong name is refused', ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const lineFor = (name) => vi.stubEnv('SEPARATRIX_SHELL', name) && shellLine([['separatrix', 'a b']]);
  expect(lineFor('cmd')).toBe('separatrix "a b"');
  expect(lineFor('')).toBe(isWindows ? "separatrix.cmd 'a b'" : "separatrix 'a b'");
  expect(() => lineFor('dos')).toThrow(/one of sh, powershell, cmd/);
});

test('the command takes piped words before its own, and refuses what is no list of them', () => {
  const piped = (input) => spawnSync(process.execPath, [CLI, '-', '--json'], { input, encoding: 'utf8' });
  expect(JSON.parse(piped('\ufeff["learners","fisher"]\r\n').stdout).learners).toMatchObject([
    { name: 'fisher' },
  ]);
  expect(piped('[1]')).toMatchObject({ status: 2, stderr: expect.stringMatching(/JSON list of strings/) });
});
