// Prints the C++ sources in one folder of native/, so that adding a file needs no edit to the build.
import { readdirSync } from 'node:fs';

const folder = `native/${process.argv[2]}`;
for (const name of readdirSync(folder, { recursive: true }).sort()) {
  if (name.endsWith('.cpp')) console.log(`${folder}/${name.replaceAll('\\', '/')}`);
}
