import { ExpressionError, PLAIN_NAME, type Span } from '../contract/expressions.ts';

const PATTERNS = {
  number: /0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?f?/uy,
  word: new RegExp(`(?:TMath::|TVector2::|std::)?${PLAIN_NAME.source}\\$?`, 'uy'),
  quoted: /`(?:[^`]|``)*`/uy,
  text: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/uy,
  member: new RegExp(`(?:\\.|->)${PLAIN_NAME.source}`, 'uy'),
  symbol: /&&|\|\||\*\*|<<|>>|[<>=!]=|[-+*/%^&|~!<>?:,()[\]@]/uy,
};
const KINDS = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];

export interface Token extends Span {
  kind: keyof typeof PATTERNS | 'end';
  text: string;
}

const ADVICE: Record<string, string | undefined> = {
  '=': 'Write == to compare.',
  '"': 'This quote is never closed.',
  "'": 'This quote is never closed.',
  '`': 'This backtick is never closed.',
  '−': 'This is a typeset minus. Write - instead.',
};

function tokenAt(text: string, start: number): Token {
  for (const kind of KINDS) {
    PATTERNS[kind].lastIndex = start;
    const match = PATTERNS[kind].exec(text);
    if (match) return { kind, text: match[0], start, end: start + match[0].length };
  }
  const [character] = text.slice(start, start + 2);
  throw new ExpressionError(
    text,
    { start, end: start + character.length },
    ADVICE[character] ??
      `${character} has no meaning here. If it is part of a name, put the name in backticks.`,
  );
}

/** The last token is always `end`. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let position = 0; position < text.length;) {
    if (/\s/.test(text[position])) {
      position += 1;
    } else {
      const token = tokenAt(text, position);
      tokens.push(token);
      position = token.end;
    }
  }
  return [...tokens, { kind: 'end', text: '', start: text.length, end: text.length }];
}
