// Titles as ROOT or LaTeX spells them. Whatever is neither, such as jet_pt or Sum$(x), stays as it was typed.

/** A stretch of text on one baseline. */
export interface Run {
  text: string;
  /** The scripts that it lies within, the outermost first: `^` for above and `_` for below. */
  script: string;
}

const paired = (names: string, signs: string): [string, string][] =>
  names.split(' ').map((name, at) => [name, [...signs][at]]);

const LETTERS =
  'alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi psi omega';
const SYMBOLS = new Map([
  ...paired(LETTERS, 'αβγδεζηθικλμνξοπρστυφχψω'),
  ...paired(
    LETTERS.replaceAll(/\b\w/g, (first) => first.toUpperCase()),
    'ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ',
  ),
  ...paired('varepsilon vartheta varphi ell', 'εϑφℓ'),
]);
const SIGNS = new Map([
  ...paired('to rightarrow leftarrow leftrightarrow pm times cdot circ prime', '→→←↔±×·°′'),
  ...paired('le leq ge geq neq approx sim infty sum int partial LT GT', '≤≤≥≥≠≈~∞∑∫∂<>'),
]);
/** Marks that combine with the letter before them. */
const ACCENTS = new Map(paired('bar overline tilde hat dot slash', '\u0304\u0304\u0303\u0302\u0307\u0338'));
const FONTS = ['mathrm', 'mathit', 'mathbf', 'mathcal', 'text', 'textrm', 'it', 'bf', 'rm'];

const NAMES = [...SYMBOLS.keys(), ...SIGNS.keys()].sort((a, b) => b.length - a.length).join('|');
// ROOT needs no space after a name, as in #DeltaR, but #muons counts muons.
const SYMBOL = new RegExp(`^[#\\\\](${NAMES})(?![a-z]{2})`);
const COMMAND = new RegExp(`^[#\\\\](${[...ACCENTS.keys(), ...FONTS, 'sqrt'].join('|')})(?=\\{)`);
const MATH =
  /(?<!\\|\b(?:Sum|Max|Min|MaxIf|MinIf|Length|Alt|Entry|Entries|Iteration))\$(?![\s(])([^$]*[^\s$\\])\$(?!\d)/;
const MAX_LENGTH = 500;

/** Takes a group in braces off the start of a text. */
function takeGroup(text: string): [inside: string, rest: string] | null {
  let depth = 0;
  for (let at = 0; text[0] === '{' && at < text.length; at++) {
    depth += Number(text[at] === '{') - Number(text[at] === '}');
    if (depth === 0) return [text.slice(1, at), text.slice(at + 1)];
  }
  return null;
}

/** Between dollars a script needs no braces, if it is one character or one command. */
function takeScript(text: string, isMath: boolean): [inside: string, rest: string] | null {
  if (!isMath || text.startsWith('{')) return takeGroup(text);
  const [first] = /^(\\[a-z]+(\{[^{}]*\})?|.)/iu.exec(text) ?? [];
  return first === undefined ? null : [first, text.slice(first.length)];
}

function commandRuns(name: string, inner: Run[]): Run[] {
  if (name === 'sqrt' && inner.length > 0) {
    const { script, text } = inner[0];
    const [open, close] = inner.length > 1 || text.length > 1 ? ['√(', ')'] : ['√', ''];
    return [{ text: open, script }, ...inner, { text: close, script }];
  }
  const accent = ACCENTS.get(name) ?? '';
  return inner.map((run, at) => (at === 0 ? { ...run, text: run.text.replace(/^./u, `$&${accent}`) } : run));
}

/** The runs of whatever the text starts with, and the text that is left. */
function takePiece(text: string, script: string, isMath: boolean): [Run[], string] {
  const plain = (shown: string, length: number): [Run[], string] => [
    [{ text: shown, script }],
    text.slice(length),
  ];
  const raised = /^[_^]/.test(text) && takeScript(text.slice(1), isMath);
  if (raised) return [runsIn(raised[0], script + text[0], isMath), raised[1]];
  const [command = '', name = ''] = COMMAND.exec(text) ?? [];
  const group = (command !== '' || isMath) && takeGroup(text.slice(command.length));
  if (group) return [commandRuns(name, runsIn(group[0], script, isMath)), group[1]];
  const [spelt, symbol = ''] = SYMBOL.exec(text) ?? [];
  if (spelt) {
    // In \Delta R the space only ends the name.
    const ending =
      spelt[0] === '\\' &&
      SYMBOLS.has(symbol) &&
      /^ (\\(?!to|right)|\p{L}(?!\p{L}))/u.test(text.slice(spelt.length));
    return plain(SYMBOLS.get(symbol) ?? SIGNS.get(symbol) ?? '', spelt.length + Number(ending));
  }
  const [escaped, kept = ''] = /^\\([_^#$%{}]|[,; ]|rm )/.exec(text) ?? [];
  if (escaped) return plain(kept === 'rm ' ? '' : kept.replace(/[,;]/, ' '), escaped.length);
  return plain(text[0] === '-' && (isMath || script !== '') ? '−' : text[0], 1);
}

function runsIn(text: string, script: string, isMath: boolean): Run[] {
  const runs: Run[] = [];
  for (let rest = text; rest !== '';) {
    const [taken, left] = takePiece(rest, script, isMath);
    for (const run of taken) {
      const last = runs.at(-1);
      if (last?.script === run.script) last.text += run.text;
      else if (run.text !== '') runs.push({ ...run });
    }
    rest = left;
  }
  return runs;
}

export function typeset(text: string): Run[] {
  if (text.length > MAX_LENGTH || !/[#\\${]/.test(text)) return [{ text, script: '' }];
  return text.split(MATH).flatMap((piece, at) => runsIn(piece, '', at % 2 === 1));
}

/** With its symbols, all on one baseline. */
export const flattened = (text: string): string =>
  typeset(text)
    .map((run) => run.text)
    .join('');
