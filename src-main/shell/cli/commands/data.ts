import type { CommandDefinition } from '../command.ts';
import { apply } from './apply.ts';
import { convert } from './convert.ts';
import { example } from './example.ts';
import { inspect } from './inspect.ts';

export const dataCommands: CommandDefinition[] = [example, inspect, convert, apply];
