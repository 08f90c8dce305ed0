import { execFileSync } from 'node:child_process';
import { constants, cpSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { open, rename, truncate, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { PRODUCTION_FEATURES, writeProduction } from '../support/production.ts';
import { scratchFolder } from '../support/scratch.ts';
import { tableReader } from '../support/tables.ts';
import { writeEnergies, writeFlavours } from '../support/target-toys.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';
import { jobsIn, newPartition, openPartition, slurm, startSlurm, until } from './slurm.ts';
import { arraysUnder, begin, jsonOf, resultOf } from './support.ts';

const scratch = scratchFolder();
const newFolder = () => mkdtempSync(join(scratch, 'own-'));
const events = writeEvents(join(scratch, 'events.csv'), 900, (draw) => ({
  ...twoGaussians(draw),
  gappy: draw.index % 7 ? draw.normal() : '',
  weight: draw.uniform() - 0.05,
}));
const data = [events, '--weight', 'weight'];
const cv = ['cv', ...data, '--folds', 3, '--set', 'trees=15'];

const reader = await tableReader();
const valuesIn = async (path) => (await reader.readAll(path)).map(({ tree, values }) => [tree, values]);

let local;
beforeAll(async () => {
  local = await resultOf(...cv);
  return startSlurm();
});

/** A partition and a shared folder for one test, and the flags that name them. */
async function place({ isOpen = true, jobs = 2, folder = newFolder(), settings = [] } = {}) {
  const partition = await newPartition(`State=${isOpen ? 'UP' : 'DOWN'}`, ...settings);
  const where = ['--cluster', 'slurm', '--cluster-queue', partition, '--cluster-jobs', jobs];
  return { partition, folder, where, flags: [...where, '--cluster-folder', folder] };
}

const queued = (partition, count) =>
  until(async () => {
    const jobs = await jobsIn(partition);
    return jobs.length === count && jobs;
  });

/** Opens a closed partition, with a pipe in place of the first job's last order, at which that job then waits. */
async function holdLastPiece({ partition, folder }, jobCount) {
  await queued(partition, jobCount);
  const [{ shared, jobs }] = arraysUnder(folder);
  const path = join(shared, 'orders', `${jobs[0].at(-1)}.json`);
  const order = readFileSync(path);
  await rename(path, `${path}.kept`);
  execFileSync('mkfifo', [path]);
  await openPartition(partition);
  return {
    shared,
    order,
    restore: () => rename(`${path}.kept`, path),
    // Opening a pipe to write fails until there is a reader.
    reached: () => until(() => open(path, constants.O_WRONLY | constants.O_NONBLOCK).catch(() => null)),
  };
}

/** Kills the job that is reading the pipe, which is closed before the next job can come to it. */
async function killRunning(partition, pipe) {
  const [{ id }] = await queued(partition, 1);
  await slurm('scancel', '--batch', '--signal=KILL', id);
  await pipe.close();
  await until(async () => (await jobsIn(partition)).every((job) => job.id !== id));
}

describe.concurrent('on Slurm', () => {
  const flavours = writeFlavours(scratch, { rows: 600 });
  const showers = writeEnergies(scratch, { rows: 600 });
  const quantiles = ['--set', 'trees=15', 'loss=quantile', 'quantiles=0.16,0.5,0.84'];
  const yields = ['--metric', 'significance', '--expected', '30,500'];

  test.for([
    ['cv of three classes', ['cv', flavours, '--multiclass', '--label', 'flavour', '--set', 'trees=15']],
    ['cv of quantiles', ['cv', showers, '--target', 'energy', ...quantiles]],
    [
      'a grid by significance',
      ['tune', ...data, '--search', 'grid', '--over', 'trees=5,20', 'depth=1,3', ...yields],
    ],
    [
      'a Bayesian search',
      ['tune', ...data, '--trials', 8, '--batch', 3, '--over', 'depth=1..6', 'trees=1..30'],
    ],
    [
      'a genetic search',
      ['select', ...data, '--method', 'genetic', '--set', 'generations=2', 'population=4'],
    ],
  ])('%s gives the very numbers of a local run, and leaves no job or file', async ([, words]) => {
    const { partition, folder, flags } = await place();
    expect(await resultOf(...words, ...flags)).toEqual(await resultOf(...words));
    expect((await jobsIn(partition, { all: true })).length).toBeGreaterThan(1);
    await queued(partition, 0);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('settings and folder names reach the scheduler as text', async () => {
    const folder = join(newFolder(), `it's "100%j" $(touch made) é`);
    const account = `a b'; touch made; $(touch made)`;
    const { partition, flags } = await place({ folder, jobs: 1 });
    const limits = ['--cluster-minutes', 7, '--cluster-memory', 1.5, '--cluster-cores', 2];
    expect(await resultOf(...cv, ...flags, ...limits, '--cluster-account', account)).toEqual(local);
    expect(await jobsIn(partition, { all: true })).toMatchObject([
      { account, time: '7:00', memory: '1.50G', cores: '2' },
    ]);
  });

  test("a refused submission is told in the scheduler's words", async () => {
    const flags = ['--cluster', 'slurm', '--cluster-queue', 'none', '--cluster-folder', newFolder()];
    const { status, stderr } = await begin([...cv, ...flags]).ended;
    expect(stderr).toMatch(/sbatch failed: .*invalid partition/);
    expect(status).toBe(2);
  });

  test('a folder in which Slurm could write no log is refused', async () => {
    const { flags } = await place({ folder: join(newFolder(), 'a\\b') });
    expect((await begin([...cv, ...flags]).ended).stderr).toContain('Slurm cannot write its logs in');
  });

  test('a job that is killed is sent again, with only what it had left', async () => {
    const own = await place({ isOpen: false, jobs: 1 });
    const command = begin([...cv, ...own.flags]);
    const held = await holdLastPiece(own, 1);
    const pipe = await held.reached();
    await held.restore();
    await slurm('scontrol', 'update', `PartitionName=${own.partition}`, 'State=DOWN');
    await killRunning(own.partition, pipe);
    await queued(own.partition, 1);
    const sizes = arraysUnder(own.folder).map(({ jobs }) => jobs.flat().length);
    expect(sizes.sort()).toEqual([1, 3]);
    await openPartition(own.partition);
    expect(await jsonOf(command)).toEqual(local);
  });

  test('a trial that is killed three times is named, and the same command then does it alone', async () => {
    const own = await place({ isOpen: false, jobs: 1 });
    const command = begin([...cv, ...own.flags]);
    const held = await holdLastPiece(own, 1);
    for (let attempt = 0; attempt < 3; attempt++) await killRunning(own.partition, await held.reached());
    const { status, stderr } = await command.ended;
    expect(stderr).toMatch(/Fold 3 of 3 was given up after 3 attempts\. Its last job, .*, was stopped/);
    expect(status).toBe(2);

    await held.restore();
    expect(await resultOf(...cv, ...own.flags, '--cluster-jobs', 3)).toEqual(local);
    expect(await jobsIn(own.partition, { all: true })).toHaveLength(4);
  });

  test.for([
    ['a closed partition', { isOpen: false }, ['--cluster-wait', 0.01], 'PartitionDown'],
    ['a limit that is too long', { settings: ['MaxTime=5'] }, ['--cluster-minutes', 9], 'PartitionTimeLimit'],
  ])('jobs that never start for %s are sent three times and named', async ([, settings, more, reason]) => {
    const { partition, folder, flags } = await place(settings);
    const { status, stderr } = await begin([...cv, ...flags, ...more]).ended;
    expect(stderr).toMatch(new RegExp(`Fold 1 of 3 was given up after 3 .* never started \\(${reason}\\)`));
    expect(status).toBe(2);
    expect(arraysUnder(folder)).toHaveLength(3);
    expect(await jobsIn(partition)).toEqual([]);
  });

  test('a program that cannot start on the nodes is named, with the end of its log', async () => {
    const { flags } = await place({ jobs: 1 });
    const { stderr } = await begin([...cv, ...flags], { SBATCH_EXPORT: 'NODE_OPTIONS=--unheard-of' }).ended;
    expect(stderr).toMatch(/never started \(FAILED\)\. The nodes must see .*0\.log ends: .*--unheard-of/);
  });

  test('jobs that someone else takes out of the queue are sent again', async () => {
    const { partition, flags } = await place({ isOpen: false });
    const command = begin([...cv, ...flags]);
    await queued(partition, 2);
    await slurm('scancel', `--partition=${partition}`);
    await openPartition(partition);
    expect(await jsonOf(command)).toEqual(local);
  });

  test('jobs outlive a lost terminal, and the same command takes them over and repeats nothing', async () => {
    const own = await place({ isOpen: false });
    const first = begin([...cv, ...own.flags]);
    const held = await holdLastPiece(own, 2);
    const pipe = await held.reached();
    await queued(own.partition, 1);
    first.kill('SIGHUP');
    await first.ended;
    expect(readdirSync(join(held.shared, 'answers'))).toHaveLength(2);

    const second = begin([...cv, ...own.flags]);
    await until(() => second.said().includes('jobs: 1 running'));
    await pipe.writeFile(held.order);
    await pipe.close();
    expect(await jsonOf(second)).toEqual(local);
    expect(await jobsIn(own.partition, { all: true })).toHaveLength(2);
  });

  test("Ctrl+C removes its own jobs, and not the user's others or another command's", async () => {
    const { partition, flags } = await place({ isOpen: false });
    const lookalike = ['--job-name=separatrix-0123456789abcdef', `--chdir=${scratch}`, '--wrap=true'];
    await slurm('sbatch', `--partition=${partition}`, ...lookalike);
    const other = begin([...cv, '--seed', 5, ...flags]);
    const others = await queued(partition, 3);
    const command = begin([...cv, ...flags]);
    await queued(partition, 5);
    command.kill('SIGINT');
    expect((await command.ended).status).toBe(130);
    expect(await jobsIn(partition)).toEqual(others);
    other.kill('SIGINT');
    await other.ended;
    expect(await jobsIn(partition)).toMatchObject([{ name: 'separatrix-0123456789abcdef' }]);
  });

  test('apply writes the files of a local run, names a bad one, and then does only that', async () => {
    const folder = newFolder();
    const at = (...names) => join(folder, ...names);
    const { samples } = await writeProduction(at('in'), { processes: 2, files: 1 });
    const [signal, background] = [samples[0].paths[0], samples[2].paths[0]];
    const classes = ['--signal', `${signal}:Events`, '--background', `${background}:Events`];
    const features = ['--features', ...PRODUCTION_FEATURES];
    await resultOf('train', ...classes, ...features, '--set', 'trees=10', '--out', at('model.json'));
    await writeFile(at('in', 'last.root'), readFileSync(signal).subarray(0, 2000));

    const { partition, where } = await place();
    const inputs = [at('model.json'), at('in', '**', '*.root')].map((path) => relative('.', path));
    const apply = (out, ...more) => begin(['apply', ...inputs, '--out-dir', relative('.', at(out)), ...more]);
    const [here, there] = await Promise.all([apply('here').ended, apply('there', ...where).ended]);
    expect([here.status, there.status]).toEqual([2, 2]);
    const { outputs, failed } = JSON.parse(there.stdout);
    expect(there.stdout.replaceAll('/there/', '/here/')).toBe(here.stdout);
    expect([outputs.length, failed[0].input]).toEqual([4, at('in', 'last.root')]);
    const filesIn = (out) => readdirSync(at(out), { recursive: true }).sort();
    expect(filesIn('there')).toEqual(filesIn('here'));
    for (const { output } of outputs)
      expect(await valuesIn(output)).toEqual(await valuesIn(output.replace('/there/', '/here/')));

    cpSync(signal, at('in', 'last.root'));
    const again = await jsonOf(apply('there', ...where));
    expect(again.outputs.map(({ kept }) => kept)).toEqual([true, true, true, true, false]);
    expect(await jobsIn(partition, { all: true })).toHaveLength(3);
  });

  test('a packed folder is submitted without the input files, and its answers give the local result', async () => {
    const [laptop, cluster] = [newFolder(), newFolder()];
    const [packed, copy] = [join(laptop, 'packed'), join(cluster, 'moved')];
    cpSync(events, join(laptop, 'events.csv'));
    const tune = ['tune', join(laptop, 'events.csv'), '--weight', 'weight', '--trials', 6, '--batch', 2];
    tune.push('--over', 'depth=1..6', 'trees=1..30');
    const refusal = async (...more) => (await begin([...tune, '--collect', packed, ...more]).ended).stderr;
    await resultOf(...tune, '--pack', packed);
    expect(await refusal()).toContain('has not been run to its end');

    cpSync(packed, copy, { recursive: true });
    await rename(laptop, `${laptop}-away`);
    await resultOf('submit', copy, ...(await place()).where);
    await rename(`${laptop}-away`, laptop);
    cpSync(join(copy, 'answers'), join(packed, 'answers'), { recursive: true });
    expect(await resultOf(...tune, '--collect', packed)).toEqual(await resultOf(...tune));
    expect(await refusal('--seed', 9)).toContain('holds the results for other events or settings');

    for (const name of readdirSync(join(packed, 'answers')))
      await truncate(join(packed, 'answers', name), 40);
    expect(await refusal()).toContain('is damaged');
  });
});
