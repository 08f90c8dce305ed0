import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { toFailure } from '../../contract/errors.ts';
import { type CommandDefinition, type CommonFlags, integerBetween } from './command.ts';
import { commands } from './commands/index.ts';
import { inputsOf, outputsOf } from './named-files.ts';
import { declareOpen, openApp } from './open.ts';
import { showProgress, tell } from './progress.ts';
import { startEngine } from './start-engine.ts';
import { printable } from './text.ts';

const EXIT_STATUS = { fault: 1, input: 2, cancelled: 130 };

function addEngineFlags(command: Command): Command {
  return command
    .option(
      '--seed <n>',
      'the seed of the split and of every random choice (default: 1)',
      integerBetween(0, 2 ** 32 - 1),
    )
    .option('--threads <n>', 'the threads to use (default: all)', integerBetween(1, 1024));
}

async function execute(definition: CommandDefinition, command: Command): Promise<void> {
  const flags = command.opts<CommonFlags>();
  const engine = await startEngine(flags);
  try {
    const outputs = outputsOf(command);
    if (outputs.length > 0) await engine.outputs.plan(outputs, await inputsOf(command));
    showProgress(engine);
    const { json, text } = await definition.run(engine, command.args, flags as never);
    if (flags.save !== undefined) await engine.api.saveSession({ path: flags.save, overwrite: true });
    tell('');
    console.log(flags.json ? JSON.stringify(json) : printable(text));
  } finally {
    await engine.close();
  }
}

const program = new Command('separatrix')
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions()
  .exitOverride()
  .action(openApp);
declareOpen(addEngineFlags(program));

for (const definition of commands) {
  const command = program.command(definition.name).description(definition.description);
  definition.declare(command);
  addEngineFlags(command)
    .option('--json', 'print one JSON object instead of a table')
    .action(() => execute(definition, command));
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
