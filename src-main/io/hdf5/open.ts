import { Refusal } from '../refusal.ts';
import { watchHeaps } from './heap.ts';
import { File, library } from './library.ts';

watchHeaps();

const open = library.FS.open.bind(library.FS);

type Stream = ReturnType<typeof open>;
/** These are not among the library's declarations. */
const files = library.FS as unknown as { streams: Stream[]; fstat(descriptor: number): object };

/** O_CREAT, as Emscripten has it on every system. */
const CREATE = 0o100;

function refuse(path: string, flags: string | number): never {
  // The library makes a file only to print a failure into, which it would then throw.
  if (Number(flags) & CREATE) throw new Error('HDF5 has failed.');
  throw new Refusal(`it takes data from another file, ${path}. Copy the data into it, or open that file`);
}

// A read that fails leaves its dataset open, and so its file. HDF5 would know a mended copy by its inode, and use what
// it remembers of the damaged one, so each opening gets an inode of its own.
let openings = 0;
const fstat = files.fstat.bind(files);
files.fstat = (descriptor) => Object.assign(fstat(descriptor), { ino: openings });

/** By a link, or for a dataset's bytes, a file can name any other on this computer. HDF5 would read that unasked. */
export async function withFile<T>(path: string, work: (file: File) => Promise<T>): Promise<T> {
  const streams: Stream[] = [];
  let file: File | undefined;
  try {
    openings++;
    library.FS.open = (...given) => (streams[streams.length] = open(...given));
    try {
      file = new File(path, 'r');
    } finally {
      library.FS.open = refuse;
    }
    return await work(file);
  } finally {
    file?.close();
    for (const stream of streams) if (files.streams.includes(stream)) library.FS.close(stream);
  }
}
