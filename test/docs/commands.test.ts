// Runs every `separatrix` command that the manual shows, as typed, through a shell.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { hasSlurm, startSlurm } from '../cluster/slurm.ts';
import { hasRealData } from '../support/real-data.ts';
import { scratchFolder } from '../support/scratch.ts';
import { codeLines, pages, project } from './pages.ts';
import { writeStock } from './stock.ts';

const scratch = scratchFolder();
const [stock, bin] = ['stock', 'bin'].map((name) => join(scratch, name));

beforeAll(async () => {
  await writeStock(stock);
  mkdirSync(bin);
  const launcher = `#!/bin/sh\nexec node '${join(project, 'dist/cli.js')}' "$@"`;
  writeFileSync(join(bin, 'separatrix'), launcher, { mode: 0o755 });
});

/** Of a line for SSH, the part that runs at the far end. */
const commandsOf = (page) =>
  codeLines(page).flatMap((line) => /^(?:ssh .* )?(separatrix\b.*)/.exec(line)?.[1] ?? []);

function start(command, cwd) {
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH };
  return spawn('sh', ['-c', `exec ${command}`], { cwd, env });
}

async function expectToServe(command, folder) {
  const app = start(command.replace(/( --no-open|$)/, ' --no-open'), folder);
  try {
    const [printed] = await once(app.stdout, 'data');
    expect((await fetch(/http:\S+/.exec(printed)[0], { redirect: 'manual' })).status).toBeLessThan(400);
  } finally {
    app.kill();
    await once(app, 'exit');
  }
}

async function expectToSucceed(command, folder) {
  const outputs = [...command.matchAll(/--(?:out|report|results|save|workspace|datacard) (\S+)/g)].map(
    ([, name]) => join(folder, name),
  );
  for (const path of outputs) rmSync(path, { force: true });
  const run = start(command, folder);
  const [printed, errors, [status]] = await Promise.all([
    text(run.stdout),
    text(run.stderr),
    once(run, 'exit'),
  ]);
  expect(status, errors).toBe(0);
  expect(printed).not.toBe('');
  expect(outputs.filter((path) => !existsSync(path))).toEqual([]);
}

// A page's commands share a folder, as each may read what an earlier one wrote.
describe.each(pages.filter((page) => commandsOf(page).length > 0))('%s', (page) => {
  const folder = join(scratch, page);
  const needsRealData = commandsOf(page).some((command) => command.includes('tmva_class_example'));
  const needsSlurm = commandsOf(page).some((command) => command.includes('--cluster'));
  beforeAll(() => cpSync(stock, folder, { recursive: true }));
  if (needsSlurm && hasSlurm) beforeAll(startSlurm);

  test.skipIf((needsRealData && !hasRealData) || (needsSlurm && !hasSlurm)).each(commandsOf(page))(
    '%s',
    (command) => (command.includes('--browser') ? expectToServe : expectToSucceed)(command, folder),
  );
});
