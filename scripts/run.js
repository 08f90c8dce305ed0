import { spawnSync } from 'node:child_process';

/** Runs a program, and ends the script if it fails. Standard output is kept for the script's own results. */
export function run(command, args, { remedy = '', ...options } = {}) {
  const { status, error } = spawnSync(command, args, { stdio: ['ignore', 2, 2], ...options });
  if (status === 0) return;
  console.error(`"${command} ${args.join(' ')}" failed. ${error?.message ?? ''} ${remedy}`);
  process.exit(1);
}
