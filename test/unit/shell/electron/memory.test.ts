import { totalmem } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { deathMessage } from '../../../../src-main/engine/children.ts';
import { requireMemory } from '../../../../src-main/frames/room.ts';
import { pretendToBe } from './start.ts';

vi.mock('node:os', async (original) => ({ ...(await original()), totalmem: vi.fn() }));
vi.spyOn(process, 'constrainedMemory').mockReturnValue(0);

const needing = (gigabytes) => () => requireMemory(gigabytes * 1e9, 'Training', 'Choose fewer.');

test.for([
  ['linux', 17.2],
  ['darwin', 17.2],
  ['win32', 8.6],
])("on %s, work must fit in Electron's pool of %d GB as well as in the computer", ([platform, pool]) => {
  pretendToBe(platform);
  totalmem.mockReturnValue(64e9);
  expect(needing(60)).not.toThrow();

  process.versions.electron = '45.0.0';
  onTestFinished(() => delete process.versions.electron);
  expect(needing(pool - 0.1)).not.toThrow();
  expect(needing(pool)).toThrow(`the desktop app can use ${pool} GB. Choose fewer. Separatrix from npm`);
  totalmem.mockReturnValue(4e9);
  expect(needing(5)).toThrow(/this computer has 4.0 GB. Choose fewer.$/);
});

test("Electron's ways of running out of memory are told from other crashes", () => {
  expect(deathMessage(null, 'SIGTRAP')).toContain('run out of memory');
  expect(deathMessage(3758096392, null)).toContain('run out of memory');
  expect(deathMessage(null, 'SIGSEGV')).not.toContain('memory');
  expect(deathMessage(1, null)).not.toContain('memory');
});
