import { bisector, max, range, sum } from 'd3';
import { flattened, typeset } from '../theme/typeset.ts';

const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
export const TEXT_SIZE = 11;
ruler.textRendering = 'geometricPrecision';

export const LINE_HEIGHT = 14;

/** In units of the size of the text that a script belongs to. */
const SCRIPT_SCALE = 0.72;
const SCRIPT_DROPS: Record<string, number> = { '^': -0.36, _: 0.22 };
const ACCENT_SIGNS: Record<string, string> = {
  '\u0304': '¯',
  '\u0303': '˜',
  '\u0302': 'ˆ',
  '\u0307': '˙',
  '\u0338': '/',
};
const ACCENTED = new RegExp(`(.)(${Object.keys(ACCENT_SIGNS).join('|')})`, 'gu');

/** All in units of the type's size, from the start of the baseline. */
interface PlacedRun {
  text: string;
  scale: number;
  x: number;
  y: number;
  width: number;
}

// Every redraw asks for the same labels again.
const known = new Map<string, PlacedRun[]>();
const MAX_KNOWN = 50_000;

/** The accents of a run, each as a sign of its own over its letter, as a PDF does not place combining marks. */
function accentsOver(run: PlacedRun, spelt: string): PlacedRun[] {
  const height = (letter: string): number => ruler.measureText(letter).actualBoundingBoxAscent / TEXT_SIZE;
  return [...spelt.matchAll(ACCENTED)].map(({ 1: letter, 2: mark, index }) => {
    const text = ACCENT_SIGNS[mark];
    const along =
      measure(spelt.slice(0, index).replaceAll(ACCENTED, '$1')) + (measure(letter) - measure(text)) / 2;
    const lift = text === '/' ? 0 : Math.max(height(letter) - height('x'), 0);
    return { ...run, text, x: run.x + along * run.scale, y: run.y - lift * run.scale, width: 0 };
  });
}

function place(spelt: string): PlacedRun[] {
  const runs = typeset(spelt);
  ruler.font = `${TEXT_SIZE}px Inter`;
  // A PDF has no kerning, and there a script would run into its letter.
  ruler.fontKerning = runs[0]?.text === spelt ? 'auto' : 'none';
  const placed: PlacedRun[] = [];
  for (const [at, { text: accented, script }] of runs.entries()) {
    const text = accented.replaceAll(ACCENTED, '$1');
    const scale = SCRIPT_SCALE ** script.length;
    // A subscript and a superscript of one letter stand one above the other.
    const isStacked = ['^_', '_^'].includes(runs[at - 1]?.script + script) && !runs[at - 2]?.script;
    placed.push({
      text,
      scale,
      x: isStacked ? placed[at - 1].x : endOf(placed),
      y: sum([...script], (way, depth) => SCRIPT_DROPS[way] * SCRIPT_SCALE ** depth),
      width: measure(text) * scale,
    });
  }
  return [...placed, ...placed.flatMap((run, at) => accentsOver(run, runs[at].text))];
}

const measure = (text: string): number => ruler.measureText(text).width / TEXT_SIZE;
const endOf = (runs: PlacedRun[]): number => max(runs, ({ x, width }) => x + width) ?? 0;

export function placedRuns(text: string): PlacedRun[] {
  let runs = known.get(text);
  if (runs === undefined) {
    if (known.size >= MAX_KNOWN) known.clear();
    known.set(text, (runs = place(text)));
  }
  return runs;
}

/** In pixels, as `Text` draws it. */
export const textWidth = (text: string, size = TEXT_SIZE): number => endOf(placedRuns(text)) * size;

/** Drops the middle of a text that is too wide, as column names tend to differ at their ends. */
export function shorten(spelt: string, width: number, size = TEXT_SIZE): string {
  if (textWidth(spelt, size) <= width) return spelt;
  const text = flattened(spelt);
  const keeping = (kept: number): string =>
    `${text.slice(0, Math.ceil(kept / 2))}…${text.slice(text.length - Math.floor(kept / 2))}`;
  const fitting = bisector((kept: number) => textWidth(keeping(kept), size)).right(range(text.length), width);
  return keeping(Math.max(fitting - 1, 0));
}
