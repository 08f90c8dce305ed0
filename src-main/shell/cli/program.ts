import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { toFailure } from '../../contract/errors.ts';
import {
  appFlags,
  commandFlags,
  type CommandName,
  commonFlags,
  type FlagsOf,
} from '../../engine/flags/index.ts';
import { inputsOf, namedFiles, withFlags } from './command.ts';
import { commands } from './commands/index.ts';
import { openApp } from './open.ts';
import { showProgress, tell } from './progress.ts';
import { startEngine } from './setup.ts';
import { printable } from './text.ts';

const EXIT_STATUS = { fault: 1, input: 2, cancelled: 130 };

async function execute(name: CommandName, flags: Partial<FlagsOf<'inspect'>>): Promise<void> {
  const [run] = commands[name];
  const engine = await startEngine(flags);
  try {
    const outputs = namedFiles(commandFlags[name], flags, 'output');
    if (outputs.length > 0) await engine.outputs.plan(outputs, await inputsOf(commandFlags[name], flags));
    showProgress(engine);
    const { json, text, errors = [] } = await run(engine, flags as never);
    if (flags.save !== undefined) await engine.api.saveSession({ path: flags.save, overwrite: true });
    tell('');
    console.log(flags.json ? JSON.stringify(json) : printable(text));
    for (const message of errors) tell(`error: ${message}`);
    if (errors.length > 0) process.exitCode = EXIT_STATUS.input;
  } finally {
    await engine.close();
  }
}

const program = new Command('separatrix')
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions()
  .exitOverride();
withFlags(program, appFlags, openApp);

for (const name of Object.keys(commands) as CommandName[]) {
  const command = program.command(name).description(commands[name][1]);
  withFlags(command, { ...commandFlags[name], ...commonFlags }, (flags) => execute(name, flags));
}

export async function runProgram(): Promise<void> {
  try {
    // Left to itself, commander takes the script for an argument when Electron runs it.
    await program.parseAsync(process.argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_STATUS.input;
      return;
    }
    const { cause, message } = toFailure(error);
    tell(`error: ${message}`);
    process.exitCode = EXIT_STATUS[cause];
  }
}
