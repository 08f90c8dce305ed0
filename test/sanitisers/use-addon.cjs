// Preloaded, it makes every process load the addon that SANITISED_ADDON names in place of the real one.
const { dlopen } = process;

process.dlopen = (module, path, ...flags) =>
  dlopen(module, /separatrix[\w-]*\.node$/.test(path) ? process.env.SANITISED_ADDON : path, ...flags);
