// A real Slurm of one node, on loopback and in a folder of its own. It runs as whoever runs the tests.
import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const PATIENCE_MS = 60_000;

export const hasSlurm = existsSync('/usr/sbin/slurmd');

export async function until(condition) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(100)) {
    const found = await condition();
    if (found) return found;
  }
  throw new Error(`This never held: ${condition}`);
}

/** Runs one of Slurm's commands, and gives the lines that it printed. */
export async function slurm(program, ...words) {
  const { stdout } = await promisify(execFile)(program, words);
  return stdout.split('\n').filter(Boolean);
}

/** The jobs in a partition, or with `all` also those that have ended. */
export async function jobsIn(partition, { all = false } = {}) {
  const words = ['--noheader', '--array', `--partition=${partition}`, '--format=%i|%j|%T|%l|%m|%c|%a'];
  return (await slurm('squeue', ...words, ...(all ? ['--states=all'] : []))).map((line) => {
    const [id, name, state, time, memory, cores, account] = line.split('|');
    return { id, name, state, time, memory, cores, account };
  });
}

let partitions = 0;

/** A test that has a partition of its own sees only its own jobs. None starts in one that is `State=DOWN`. */
export async function newPartition(...settings) {
  const name = `own${++partitions}`;
  await slurm('scontrol', 'create', `PartitionName=${name}`, 'Nodes=localhost', ...settings);
  return name;
}

export const openPartition = (name) => slurm('scontrol', 'update', `PartitionName=${name}`, 'State=UP');

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Points this process and its children at a new Slurm, and gives the function that stops it. */
export async function startSlurm() {
  if (!hasSlurm) throw new Error('Install slurmctld, slurmd and libnss-wrapper.');
  const folder = mkdtempSync(join(tmpdir(), 'separatrix-slurm-'));
  const at = (name) => join(folder, name);
  const [{ username }, [controllerPort, nodePort]] = [userInfo(), await freePorts(2)];
  writeFileSync(at('key'), randomBytes(128), { mode: 0o600 });
  process.env.SLURM_CONF = at('slurm.conf');
  writeFileSync(
    at('slurm.conf'),
    `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmctldPort=${controllerPort}
SlurmdPort=${nodePort}
AuthInfo=socket=${at('socket')}
SlurmUser=${username}
SlurmdUser=${username}
StateSaveLocation=${at('state')}
SlurmdSpoolDir=${at('spool')}
SlurmctldPidFile=${at('slurmctld.pid')}
SlurmdPidFile=${at('slurmd.pid')}
SlurmctldLogFile=${at('slurmctld.log')}
SlurmdLogFile=${at('slurmd.log')}
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=16000
PartitionName=main Nodes=localhost Default=YES
`,
  );

  // The daemons listen on the address of the host's name, so they are told that this is localhost.
  const env = { ...process.env, LD_PRELOAD: 'libnss_wrapper.so', NSS_WRAPPER_HOSTNAME: 'localhost' };
  const daemons = [];
  const start = (name, ...words) => {
    const daemon = spawn(`/usr/sbin/${name}`, words, { env, cwd: folder, stdio: 'ignore' });
    daemons.unshift({ daemon, ended: once(daemon, 'exit').catch(() => undefined) });
  };
  async function stop() {
    for (const { daemon, ended } of daemons) {
      daemon.kill();
      await ended;
    }
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    const files = ['key-file=key', 'pid-file=munged.pid', 'seed-file=seed', 'socket=socket'];
    // It would otherwise refuse a folder that other users cannot enter.
    start(
      'munged',
      '--foreground',
      '--force',
      ...files.map((file) => `--${file.replace('=', `=${folder}/`)}`),
    );
    await until(() => existsSync(at('socket')));
    start('slurmctld', '-D');
    await until(() => existsSync(at('state/clustername')));
    start('slurmd', '-D', '-N', 'localhost');
    await until(async () => (await slurm('sinfo', '--noheader', '--format=%T'))[0] === 'idle');
  } catch (error) {
    const logs = ['slurmctld.log', 'slurmd.log'].map(at).filter(existsSync);
    const said = logs.map((path) => readFileSync(path, 'utf8')).join('');
    await stop();
    throw new Error(`Slurm did not start.\n${said}`, {
      cause: error,
    });
  }
  return async () => {
    try {
      await slurm('scancel', `--user=${username}`);
      await until(async () => (await slurm('squeue', '--noheader')).length === 0);
    } finally {
      await stop();
    }
  };
}
