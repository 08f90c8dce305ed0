import { z } from 'zod';
import { InputError } from './errors.ts';

export type TargetKind = 'binary' | 'multiclass' | 'regression';

interface Described {
  label: string;
  /** One line. */
  help: string;
  /** A heading, for settings that many learners share. */
  group?: string;
  /** It has a meaning only for this kind of target, or for classes of any number. */
  target?: 'binary' | 'classes' | 'regression';
}

export interface NumberSetting extends Described {
  type: 'integer' | 'number';
  default: number;
  min: number;
  max: number;
  /** The range that tuning tries unless told otherwise. */
  search?: { low: number; high: number; scale: 'linear' | 'log' };
}

export interface ListSetting extends Described {
  type: 'integers' | 'numbers';
  default: number[];
  min: number;
  max: number;
}

export interface ChoiceSetting extends Described {
  type: 'choice';
  default: string;
  choices: readonly string[];
}

export interface SwitchSetting extends Described {
  type: 'switch';
  default: boolean;
}

/** The one declaration behind a setting's form field, its `--set` check, its search range and its reference entry. */
export type Setting = NumberSetting | ListSetting | ChoiceSetting | SwitchSetting;
export type SettingDeclarations = Record<string, Setting>;

export const settingValuesSchema = z.record(
  z.string(),
  z.union([z.number(), z.string(), z.boolean(), z.array(z.number())]),
);
export type SettingValues = z.infer<typeof settingValuesSchema>;
export type SettingValue = SettingValues[string];

type ValueOf<S extends Setting> = S extends ChoiceSetting
  ? S['choices'][number]
  : S extends SwitchSetting
    ? boolean
    : S extends ListSetting
      ? number[]
      : number;

export type Settings<D extends SettingDeclarations> = { [K in keyof D]: ValueOf<D[K]> };

/** What a setting accepts, in words. */
export function allowedValues(setting: Setting): string {
  switch (setting.type) {
    case 'number':
      return `a number from ${setting.min} to ${setting.max}`;
    case 'integer':
      return `a whole number from ${setting.min} to ${setting.max}`;
    case 'integers':
      return `whole numbers from ${setting.min} to ${setting.max}, separated by commas`;
    case 'numbers':
      return `numbers from ${setting.min} to ${setting.max}, separated by commas`;
    case 'choice':
      return `one of ${setting.choices.join(', ')}`;
    case 'switch':
      return 'true or false';
  }
}

function numberIn(text: string, { type, min, max }: NumberSetting | ListSetting): number | undefined {
  const value = text.trim() === '' ? NaN : Number(text);
  return value >= min && value <= max && (type.startsWith('number') || Number.isInteger(value))
    ? value
    : undefined;
}

function readValue(setting: Setting, text: string): SettingValue | undefined {
  switch (setting.type) {
    case 'number':
    case 'integer':
      return numberIn(text, setting);
    case 'numbers':
    case 'integers': {
      const values = text.split(',').map((part) => numberIn(part, setting));
      return values.every((value) => value !== undefined) ? values : undefined;
    }
    case 'choice':
      return setting.choices.find((choice) => choice === text.toLowerCase());
    case 'switch':
      return z.stringbool().safeParse(text).data;
  }
}

export function findSetting(declarations: SettingDeclarations, name: string): Setting {
  if (Object.hasOwn(declarations, name)) return declarations[name];
  const known = Object.keys(declarations).join(', ') || 'none';
  throw new InputError(`There is no setting "${name}". The settings are: ${known}.`);
}

/** Checks a value, typed or as text, against its declaration. */
export function parseSetting(name: string, setting: Setting, given: SettingValue): SettingValue {
  const value = readValue(setting, String(given));
  if (value === undefined) throw new InputError(`${name} must be ${allowedValues(setting)}, not "${given}".`);
  return value;
}

/** Every declared setting: the given value once checked, or else its default. */
export function resolveSettings<D extends SettingDeclarations>(
  declarations: D,
  given: SettingValues,
): Settings<D> {
  for (const name of Object.keys(given)) findSetting(declarations, name);
  const entries = Object.entries(declarations).map(([name, setting]) => [
    name,
    name in given ? parseSetting(name, setting, given[name]) : setting.default,
  ]);
  return Object.fromEntries(entries) as Settings<D>;
}

/** A learner or selector as the window sees it. */
export interface Method {
  name: string;
  title: string;
  /** One line on when to use it. */
  summary: string;
  settings: SettingDeclarations;
  /** A learner can learn these. By default it learns two classes only. */
  targets?: TargetKind[];
}

/** Finds a learner, a selector or a metric. `noun` is what users call one. */
export function findNamed<T extends { name: string }>(noun: string, offered: T[], name: string): T {
  const found = offered.find((candidate) => candidate.name === name);
  if (found) return found;
  const known = offered.map((candidate) => candidate.name).join(', ');
  throw new InputError(`There is no ${noun} "${name}". The ${noun}s are: ${known}.`);
}

/** Without its code, so that it can be sent as JSON. */
export function describeMethod({ name, title, summary, settings, targets }: Method): Method {
  return { name, title, summary, settings, targets };
}
