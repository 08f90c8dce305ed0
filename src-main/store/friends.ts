// Which of the files that the user names is the friend of which table.
import { basename, sep } from 'node:path';
import { greatest, groups } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import { type Location, placeOf, type WithFriends } from '../contract/sources.ts';
import { counted, listed } from '../contract/wording.ts';
import { findFiles } from '../io/files/find.ts';
import type { Catalogue } from './catalogue.ts';

/** For each path, the one friend whose path ends most like it, if no two share one. */
function pairByName(paths: string[], friends: Location[]): Location[] | undefined {
  const endings = (path: string): string[] =>
    path.split(sep).map((_, at, pieces) => pieces.slice(at).join(sep));
  const byEnding = new Map(
    groups(
      friends.flatMap((friend) => endings(friend.path).map((ending) => ({ ending, friend }))),
      ({ ending }) => ending,
    ),
  );
  const paired = paths.flatMap((path) => {
    const alike = byEnding.get(
      greatest(
        endings(path).filter((it) => byEnding.has(it)),
        (it) => it.length,
      ) ?? '',
    );
    return alike?.length === 1 ? alike[0].friend : [];
  });
  return new Set(paired).size === paths.length ? paired : undefined;
}

/** Where one file's friend is missing and a stray one makes up the number, the order would shift all between them. */
function refuseCrossedNames(paths: string[], friends: Location[]): void {
  const names = friends.map(({ path }) => basename(path));
  const known = new Set(names);
  const at = paths.findIndex((path, at) => known.has(basename(path)) && names[at] !== basename(path));
  if (at < 0) return;
  throw new InputError(
    `Only some friends have their files' names, and in order ${paths[at]} would get ${friends[at].path}. ` +
      'Give each file one friend of its own name.',
  );
}

/**
 * For each of the files, its friends' files. The FILE arguments are taken in turn until they name enough for all, and
 * any that follow name a further friend of each. Files go together by their names if those tell, and else by their order.
 */
export async function pairFriends(
  paths: string[],
  given: readonly string[],
): Promise<Map<string, Location[]>> {
  const pairs = new Map(paths.map((path): [string, Location[]] => [path, []]));
  const own = [...pairs.keys()];
  let pool: Location[] = [];
  for (const [index, argument] of given.entries()) {
    pool.push(...(await findFiles(argument)));
    if (pool.length < own.length && index + 1 < given.length) continue;
    const paired = pairByName(own, pool) ?? pool;
    if (paired.length !== own.length)
      throw new InputError(
        `${argument} gives ${counted(pool.length, 'friend')} for ${counted(own.length, 'file')}. ` +
          'Each file needs one, of the same name or in the same order.',
      );
    refuseCrossedNames(own, paired);
    paired.forEach((friend, at) => pairs.get(own[at])?.push(friend));
    pool = [];
  }
  return pairs;
}

/** Of an open file, the tree that was named, or its only one, or that which is called as the table's is. */
function friendIn(catalogue: Catalogue, own: Location, file: Location): Location {
  const all = catalogue.tablesAt(file).map(({ location }) => location);
  const others = all.filter((location) => placeOf(location) !== placeOf(own));
  if (others.length === 0) throw new InputError(`${placeOf(own)} cannot be its own friend.`);
  const friend = others.length === 1 ? others[0] : others.find(({ tree }) => tree === own.tree);
  if (friend) return friend;
  throw new InputError(
    `${file.path} holds ${listed(others.map(({ tree }) => String(tree)))}. Name the friend of ${placeOf(own)}, as in ${placeOf(others[0])}.`,
  );
}

/** The tables, each with the friends that `pairFriends` found for its file after any that it had. It checks that they fit. */
export async function withFriends<Table extends WithFriends>(
  catalogue: Catalogue,
  tables: readonly Table[],
  pairs: Map<string, Location[]>,
  signal?: AbortSignal,
): Promise<Table[]> {
  await catalogue.refresh([...pairs.values()].flat(), signal);
  return tables.map((own) => {
    const added = (pairs.get(own.path) ?? []).map((file) => friendIn(catalogue, own, file));
    if (added.length === 0) return own;
    const friends = [...new Map([...(own.friends ?? []), ...added].map((it) => [placeOf(it), it])).values()];
    catalogue.table({ ...own, friends });
    return { ...own, friends };
  });
}

/** Both steps, for FILE arguments. */
export async function befriend<Table extends WithFriends>(
  catalogue: Catalogue,
  tables: readonly Table[],
  given: readonly string[],
  signal?: AbortSignal,
): Promise<Table[]> {
  const paths = tables.map(({ path }) => path);
  return withFriends(catalogue, tables, await pairFriends(paths, given), signal);
}
