// A command, and how commander is given its flags.
import { Argument, type Command as Parser, InvalidArgumentError, Option } from 'commander';
import type { Engine } from '../../engine/engine.ts';
import { type Flag, type Flags, InvalidValue, spellingOf, type ValuesOf } from '../../engine/flags/flag.ts';
import type { CommandName, FlagsOf } from '../../engine/flags/index.ts';
import { findFiles } from '../../io/files/find.ts';

/** What a command found, for scripts and for people. */
export interface Outcome {
  json: object;
  text: string;
  /** What went wrong without stopping the rest. Each is told as an error, and the exit status says so. */
  errors?: string[];
}

/** Its module loads at every start, so it imports heavy code only as types. The engine already has the seed. */
export type Command<Name extends CommandName> = (engine: Engine, flags: FlagsOf<Name>) => Promise<Outcome>;

function optionOf(name: string, flag: Flag): Option {
  const spelling = spellingOf(name, flag);
  const option = new Option([spelling, flag.takes ?? []].flat().join(' '), flag.help);
  option.makeOptionMandatory(flag.required ?? false).default(flag.default);
  if (flag.choices) return option.choices(flag.choices);
  if (!flag.takes) return option;
  const collects = flag.repeated ?? option.variadic;
  return option.argParser<unknown>((text, earlier = []) => {
    if (flag.takesMore) option.variadic = flag.takesMore(text);
    try {
      const value = flag.parse ? flag.parse(text, spelling) : text;
      return collects ? [...(earlier as unknown[]), value] : value;
    } catch (error) {
      throw error instanceof InvalidValue ? new InvalidArgumentError(error.message) : error;
    }
  });
}

/** Declares a table's flags, and calls `action` with their values once they are parsed. */
export function withFlags<T extends Flags>(
  command: Parser,
  flags: T,
  action: (values: ValuesOf<T>) => Promise<void>,
): Parser {
  const positionals = Object.keys(flags).filter((name) => flags[name].positional);
  for (const [name, flag] of Object.entries(flags)) {
    if (flag.positional && flag.takes) {
      const argument = new Argument(flag.takes, flag.help);
      command.addArgument(flag.choices ? argument.choices(flag.choices) : argument);
    } else command.addOption(optionOf(name, flag));
  }
  return command.action(() => {
    const placed = positionals.map((name, index) => [name, command.processedArgs[index]]);
    return action({ ...command.opts(), ...Object.fromEntries(placed) });
  });
}

/** The names that were given to the flags of inputs, or to those of outputs, in the order given. */
export function namedFiles(flags: Flags, values: Record<string, unknown>, kind: Flag['file']): string[] {
  return Object.entries(values)
    .filter(([name]) => flags[name]?.file === kind)
    .flatMap(([name, given]) =>
      [given ?? []].flat().flatMap((value) => flags[name].pathsOf?.(value as never) ?? String(value)),
    );
}

/** The files behind the names of inputs, which may be folders and patterns. */
export async function inputsOf(flags: Flags, values: Record<string, unknown>): Promise<string[]> {
  // The command itself reports a name that is no file.
  const found = namedFiles(flags, values, 'input').map((name) => findFiles(name).catch(() => []));
  return (await Promise.all(found)).flat().map(({ path }) => path);
}
