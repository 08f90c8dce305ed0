import { call } from './client.ts';

/** As a shell would, for a typed path that starts with `~/`. The home is that of the engine's machine. */
export async function expandHome(path: string): Promise<string> {
  if (!/^~[\\/]/.test(path)) return path;
  return (await call('listFolder', { path: '~' })).path + path.slice(1);
}
