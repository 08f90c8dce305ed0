import type { Configuration } from 'electron-builder';
import { PORTABLE_ADDON } from './scripts/linux/addon.js';
import { APP_ID } from './src-main/shell/electron/launch.ts';

const ICON = 'resources/icons/1024x1024.png';
const ADDON_HOME = process.platform === 'linux' ? PORTABLE_ADDON : '.';

// Each installer is built on its own system and processor, which is what the addon was compiled for.
export default {
  appId: APP_ID,
  artifactName: '${name}-${version}-${os}-${arch}.${ext}',
  directories: { output: 'release', buildResources: 'resources/installers' },
  publish: null,

  // Children load ES modules, workers and shared libraries as plain Node does, which wants real files.
  asar: false,
  files: [
    'dist/**',
    '!dist/**/{.*-stamp,bundled.json}',
    { from: `${ADDON_HOME}/build/Release`, to: 'build/Release', filter: 'separatrix*.node' },
    'resources/icons/256x256.png',
    '!node_modules/node-addon-api/**',
    '!node_modules/**/*-musl/**',
  ],
  // N-API binaries run in Electron as they are.
  npmRebuild: false,

  electronFuses: {
    // Children and the command line are this executable, acting as Node.
    runAsNode: true,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    // Flipping a fuse breaks the signature, without which Apple silicon runs nothing.
    resetAdHocDarwinSignature: true,
  },

  fileAssociations: {
    ext: 'separatrix',
    name: 'Separatrix.Session',
    description: 'Separatrix session',
    mimeType: 'application/x-separatrix',
  },

  linux: {
    target: ['AppImage', 'deb'],
    icon: 'resources/icons',
    category: 'Science',
    synopsis: 'Signal/background classifiers for physicists',
    maintainer: 'Separatrix',
    // Plain "separatrix" is the command line.
    executableName: 'separatrix-app',
    syncDesktopName: true,
    extraResources: { from: 'resources/installers/separatrix', to: 'bin/separatrix' },
  },
  // By default its menu entry turns the sandbox off, even on systems that allow it.
  appImage: { executableArgs: [] },
  deb: { fpm: ['resources/installers/separatrix-deb=/usr/bin/separatrix'] },

  mac: {
    target: 'dmg',
    icon: ICON,
    category: 'public.app-category.education',
    // An ad hoc signature, unless a certificate is given.
    identity: process.env.CSC_LINK ? undefined : '-',
    extraResources: { from: 'resources/installers/separatrix', to: 'bin/separatrix' },
  },

  win: {
    target: 'nsis',
    icon: ICON,
    extraResources: { from: 'resources/installers/separatrix.cmd', to: 'bin/separatrix.cmd' },
  },
  // Only an installation for all users can register the extension.
  nsis: { oneClick: false, perMachine: true, allowToChangeInstallationDirectory: true },
} satisfies Configuration;
