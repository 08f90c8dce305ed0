import type { CommandDefinition } from '../command.ts';
import { apply } from './apply.ts';
import { convert } from './convert.ts';
import { inspect } from './inspect.ts';

export const dataCommands: CommandDefinition[] = [inspect, convert, apply];
