import type { Command } from 'commander';
import { findFiles } from '../../io/files/find.ts';
import { splitPair } from './command.ts';

const OUTPUT_FLAGS = ['out', 'report', 'results', 'save'];

const valuesOf = (command: Command, flags: string[]): string[] =>
  flags.flatMap((flag) => (command.getOptionValue(flag) as string | string[] | undefined) ?? []);

export const outputsOf = (command: Command): string[] => valuesOf(command, OUTPUT_FLAGS);

/** The files behind the arguments, and behind every other flag that is declared to take a `<file>` or `<files...>`. */
export async function inputsOf(command: Command): Promise<string[]> {
  const fileFlags = command.options
    .filter(({ flags }) => flags.includes('<file'))
    .map((option) => option.attributeName())
    .filter((flag) => !OUTPUT_FLAGS.includes(flag));
  const replacements = valuesOf(command, ['replace']).map((pair) => splitPair('--replace', pair)[1]);
  const named = [...command.args, ...valuesOf(command, fileFlags), ...replacements];
  // The command itself reports a name that is no file.
  const found = await Promise.all(named.map((name) => findFiles(name).catch(() => [])));
  return found.flat().map(({ path }) => path);
}
