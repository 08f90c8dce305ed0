import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../contract/errors.ts';
import type { Engine } from '../../engine/engine.ts';

/** What a command found, for scripts and for people. */
export interface Outcome {
  json: object;
  text: string;
}

export interface CommonFlags {
  seed?: number;
  threads?: number;
  json?: boolean;
  save?: string;
}

/** One file in `commands/`. Its module loads at every start, so it imports heavy code only as types. */
export interface CommandDefinition<Flags = never> {
  name: string;
  description: string;
  /** Adds its arguments and flags. `--seed`, `--threads` and `--json` are added for it. */
  declare(command: Command): void;
  /** The engine's analysis already has the seed. `files` holds every positional argument, in order. */
  run(engine: Engine, files: string[], flags: Flags): Promise<Outcome>;
}

/** Parsers of flag values, for commander. */
export function numberBetween(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a number from ${min} to ${max}.`);
  };
}

export function integerBetween(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Splits `NAME=VALUE` at its first equals sign. */
export function splitPair(flag: string, text: string): [name: string, value: string] {
  const at = text.indexOf('=');
  if (at < 1) throw new InputError(`${flag} takes NAME=VALUE, not "${text}".`);
  return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}
