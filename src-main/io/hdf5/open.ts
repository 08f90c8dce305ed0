import { File, ready } from 'h5wasm/node';
import { Refusal } from '../refusal.ts';

const library = await ready;
// Otherwise a read that fails is only printed, and leaves whatever was in memory.
library.activate_throwing_error_handler();
const open = library.FS.open.bind(library.FS);

function refuse(path: string): never {
  throw new Refusal(`it takes data from another file, ${path}. Copy the data into it, or open that file`);
}

/** By a link, or for a dataset's bytes, a file can name any other on this computer. HDF5 would read that unasked. */
export function openAlone(path: string): File {
  library.FS.open = open;
  try {
    return new File(path, 'r');
  } finally {
    library.FS.open = refuse;
  }
}
