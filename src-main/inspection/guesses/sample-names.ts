// What samples are called, where no table says.
import { basename, dirname, parse, resolve, sep } from 'node:path';
import { groups } from 'd3-array';
import type { Sample } from '../../contract/analysis.ts';
import type { Location } from '../../contract/sources.ts';
import { classHint, wordsOf } from '../../selection/names.ts';

/** Any job may call its output so. */
const STOCK_WORD =
  /^(nano|aod|nanoaod|n?tuples?|trees?|flat|out|outputs?|events?|skim(med)?|parts?|chunks?|files?|jobs?|hists?|\d+)$/;
/** CRAB puts the files in such folders, below the sample's own. */
const JOB_FOLDER = /^(0\d{3}|\d{6}_\d{6})$/;

export function fileStem(path: string): string {
  return parse(basename(path).replace(/\.(gz|\d+)$/, '')).name;
}

export function sharedStart([first, ...others]: string[]): string {
  let length = 0;
  while (length < first.length && others.every((text) => text[length] === first[length])) length++;
  return first.slice(0, length);
}

const sharedStem = (paths: string[]): string => sharedStart(paths.map(fileStem)).replace(/[\W_\d]+$/, '');

/** What the files' names have in common. */
export function commonName(paths: string[]): string {
  if (paths.length === 1) return fileStem(paths[0]);
  const [prefix, folder] = [sharedStem(paths), basename(dirname(paths[0]))];
  // "signal/part_1.root" is better named after its folder.
  return (classHint(folder) && !classHint(prefix) ? folder : prefix) || folder || fileStem(paths[0]);
}

/** The names of the folders that all these files are in, the nearest first. */
function sharedFolders(paths: string[]): string[] {
  const [first, ...others] = paths.map((path) => dirname(path).split(sep));
  return first
    .filter((name) => name !== '' && !JOB_FOLDER.test(name) && others.every((own) => own.includes(name)))
    .reverse();
}

const numbered = (name: string, taken: ReadonlySet<string>): string => {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name} (${number})`;
  return free;
};

/** The name that flags have always known a sample by: the first to want one has it, and others add their tree or folder. */
export function freeName(wanted: string, { path, tree }: Location, samples: Sample[]): string {
  const taken = new Set(samples.map(({ name }) => name));
  const sameFile = samples.some(({ sources }) => sources[0].path === path);
  const names = [wanted, sameFile && tree ? basename(tree) : `${basename(dirname(path))}/${wanted}`];
  return names.find((name) => name !== '' && !taken.has(name)) ?? numbered(wanted, taken);
}

export interface Unnamed {
  /** What its files or its tree are called. */
  wanted: string;
  /** The FILE argument, if the sample is all of it. */
  argument: string | null;
  sample: Sample;
}

/** Its name, and then the folders above, which can tell it from a namesake. */
function nameParts({ wanted, argument, sample: { sources } }: Unnamed): string[] {
  const paths = sources.map(({ path }) => path);
  const folders = sharedFolders(paths);
  if (argument === null || folders.length === 0) return [wanted, ...folders];
  const isFolder = [dirname(paths[0]), `${dirname(paths[0])}:${sources[0].tree}`].includes(
    resolve(argument.replace(/[/\\]+(?=:[^:]*$)/, '')),
  );
  if (!isFolder && paths.length === 1 && !/[*?]/.test(argument)) return [wanted, ...folders];
  const isStock = wordsOf(sharedStem(paths)).every((word) => STOCK_WORD.test(word));
  return isFolder || isStock || wanted === folders[0] ? folders : [wanted, ...folders];
}

/** The names of samples that are opened together, whatever their order. Namesakes each take as many folders as tell them apart. */
export function namesFor(added: Unnamed[], others: readonly Sample[]): string[] {
  const taken = new Set(others.map(({ name }) => name));
  const all = added.map((unnamed) => ({ ...unnamed, parts: nameParts(unnamed), depth: 1 }));
  const nameOf = ({ parts, depth }: (typeof all)[number]): string =>
    parts.slice(0, depth).reverse().join('/');
  const folderOf = ({ sources }: Sample): string => dirname(sources[0].path);
  for (let isGrowing = true; isGrowing;) {
    isGrowing = false;
    for (const [name, same] of groups(all, nameOf)) {
      const rivals = [...same.map(({ sample }) => sample), ...others.filter((other) => other.name === name)];
      if (new Set(rivals.map(folderOf)).size < 2) continue;
      for (const own of same.filter(({ parts, depth }) => depth < parts.length)) {
        own.depth++;
        isGrowing = true;
      }
    }
  }
  // Those of one folder differ only in their trees or their files' endings.
  return all.map((own) => {
    const name = numbered(taken.has(nameOf(own)) ? own.sample.name : nameOf(own), taken);
    taken.add(name);
    return name;
  });
}
