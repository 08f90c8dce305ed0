import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { InputError, toFailure } from '../../contract/errors.ts';
import {
  appFlags,
  commandFlags,
  type CommandName,
  commonFlags,
  type FlagsOf,
} from '../../engine/flags/index.ts';
import { PIPED_WORDS } from '../../engine/shells.ts';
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

function pipedWords(): string[] {
  try {
    // Trimming also drops the byte order mark that PowerShell may send.
    const words: unknown = JSON.parse(readFileSync(0, 'utf8').trim());
    if (Array.isArray(words) && words.every((word) => typeof word === 'string')) return words;
  } catch {
    // The message below says what was expected.
  }
  throw new InputError(
    `After "${PIPED_WORDS}", the standard input must hold the arguments as a JSON list of strings.`,
  );
}

export async function runProgram(): Promise<void> {
  try {
    const typed = process.argv.slice(2);
    const words = typed[0] === PIPED_WORDS ? [...pipedWords(), ...typed.slice(1)] : typed;
    await program.parseAsync(words, { from: 'user' });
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
