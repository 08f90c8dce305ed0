// There are no daemons. HTCondor's own client reads each submit file in a dry run, and answers queries from the jobs that this gives.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';
import { until } from './slurm.ts';
import { arraysUnder, begin, jsonOf, resultOf } from './support.ts';

const prefix = process.env.SEPARATRIX_HTCONDOR;
const scratch = scratchFolder();
const cv = ['cv', writeEvents(join(scratch, 'events.csv'), 600, twoGaussians), '--folds', 2];

/** They stand in for the pool's own. */
const PROGRAMS = {
  condor_submit: `"$CLIENT/condor_submit" -dry-run "$POOL/dry" "$@" && mv "$POOL/dry" "$POOL/sent"`,
  condor_q: `exec "$CLIENT/condor_q" -jobads "$POOL/queue" "$@"`,
  condor_rm: `echo "$@" >> "$POOL/removed"`,
};

function newPool() {
  const pool = mkdtempSync(join(scratch, 'pool-'));
  const at = (name) => join(pool, name);
  mkdirSync(at('bin'));
  for (const [name, line] of Object.entries(PROGRAMS))
    writeFileSync(at(`bin/${name}`), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  const setQueue = (jobs) => {
    const lines = (job) => Object.entries(job).map((pair) => `${pair.join(' = ')}\n`);
    writeFileSync(at('next'), jobs.map((job) => `${lines(job).join('')}\n`).join(''));
    renameSync(at('next'), at('queue'));
  };
  setQueue([]);
  const env = {
    PATH: at('bin') + delimiter + process.env.PATH,
    CLIENT: join(prefix, 'bin'),
    POOL: pool,
    CONDOR_CONFIG: 'ONLY_ENV',
  };
  const folder = at("it's shared");
  return {
    folder,
    setQueue,
    begin: (...more) => begin([...cv, '--cluster', 'htcondor', '--cluster-folder', folder, ...more], env),
    removed: () => readFileSync(at('removed'), 'utf8').split(/\s/).filter(Boolean),
    /** Waits for a submission, and gives the attributes of its jobs as HTCondor spells them. */
    async sent() {
      await until(() => existsSync(at('sent')));
      const ads = readFileSync(at('sent'), 'utf8').trim().split('\n\n');
      rmSync(at('sent'));
      const jobs = ads.map((ad) =>
        Object.fromEntries([...ad.matchAll(/^(\w+)=(.*)/gm)].map((m) => m.slice(1))),
      );
      // A dry run prints only what a job does not share with the first.
      return jobs.map((job) => ({ ...jobs[0], ...job }));
    },
  };
}

describe.skipIf(!prefix).concurrent('with a dry run of HTCondor', () => {
  test("the jobs have the user's settings, and their commands give the numbers of a local run", async () => {
    const pool = newPool();
    const limits = ['--cluster-minutes', 7, '--cluster-memory', 1.5, '--cluster-cores', 2];
    const command = pool.begin(...limits, '--cluster-queue', 'long lunch', '--cluster-account', 'group_a.b');
    const jobs = await pool.sent();
    const [{ command: words }] = arraysUnder(pool.folder);
    const settings = {
      Cmd: JSON.stringify(process.execPath),
      RequestCpus: '2',
      RequestMemory: '1536',
      AllowedExecuteDuration: '420',
      JobFlavour: '"long lunch"',
      AcctGroup: '"group_a.b"',
      Environment: '"ELECTRON_RUN_AS_NODE=1"',
    };
    expect(jobs).toMatchObject([0, 1].map((index) => ({ ...settings, ProcId: String(index) })));
    for (const [index, job] of jobs.entries()) {
      // Quotes join words, and two within them are one.
      const parts = JSON.parse(job.Arguments).match(/(?:'(?:[^']|'')*'|[^\s'])+/g);
      const read = parts.map((word) =>
        word.replace(/'((?:[^']|'')*)'/g, (_, own) => own.replaceAll("''", "'")),
      );
      expect(read).toEqual([...words.slice(1), String(index)]);
      execFileSync(JSON.parse(job.Cmd), read);
    }
    expect(await jsonOf(command)).toEqual(await resultOf(...cv));
  });

  test("held jobs are removed, sent three times and named, and another array's are left", async () => {
    const pool = newPool();
    const command = pool.begin();
    const held = { JobStatus: 5, HoldReasonCode: 34, HoldReason: '"Over its memory"' };
    for (const ClusterId of [11, 12, 13]) {
      const jobs = await pool.sent();
      const other = { ...jobs[0], ...held, ClusterId: 7, JobBatchName: '"separatrix-0123456789abcdef"' };
      pool.setQueue([other, ...jobs.map((job) => ({ ...job, ...held, ClusterId }))]);
    }
    const { status, stderr } = await command.ended;
    expect(stderr).toMatch(/Fold 1 of 2 was given up after 3 attempts.*\(Over its memory\)/);
    expect(status).toBe(2);
    expect([...new Set(pool.removed())]).toEqual(['11.0', '11.1', '12.0', '12.1', '13.0', '13.1']);
  });

  test('a setting that a submit file would read as a macro is refused', async () => {
    const { status, stderr } = await newPool().begin('--cluster-account', '$ENV(HOME)').ended;
    expect(stderr).toContain('HTCondor cannot be given "$ENV(HOME)"');
    expect(status).toBe(2);
  });
});
