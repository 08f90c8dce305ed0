import {
  CONSTANT_WORDS,
  ExpressionError,
  functionHelp,
  functionSpellings,
  signatureOf,
  type Span,
} from '../contract/expressions.ts';
import { SIZES } from '../contract/sources.ts';
import { nearestName } from './nearest.ts';
import { type BinaryOperator, type Expression, expression, type UnaryOperator } from './syntax.ts';
import { type Token, tokenize } from './tokens.ts';

export const MAX_LENGTH = 200_000;
export const MAX_NESTING = 40;
/** Keeps the SQL well within DuckDB's own limit on depth. */
export const MAX_CHAIN = 100;
/** DuckDB takes about 50 kB for each. A list of runs that has `MAX_LENGTH` characters has fewer. */
export const MAX_CONDITIONS = 20_000;

const ORDERINGS = ['<', '<=', '>', '>='];
/** C's operators, loosest first. Powers bind tighter than any of them, and than a sign. */
const LEVELS = [
  ['||'],
  ['&&'],
  ['|'],
  ['&'],
  ['==', '!='],
  ORDERINGS,
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
];
const PREFIXES = ['-', '+', '!', '~'];
const WORDS_FOR_OPERATORS = new Map([
  ['and', '&&'],
  ['or', '||'],
  ['not', '!'],
]);

const spanning = (first: Span, last: Span): Span => ({ start: first.start, end: last.end });

function numberOf(text: string): number | bigint {
  const exact = /^(0x.*|\d+)$/i.test(text) && BigInt(text) < 2n ** 64n;
  return exact ? BigInt(text) : Number(/^0x/i.test(text) ? text : text.replace(/f$/, ''));
}

class Parser {
  private readonly tokens: Token[];
  private position = 0;
  private nesting = 0;
  private conditions = 1;

  constructor(private readonly text: string) {
    this.tokens = tokenize(text);
  }

  whole(): Expression {
    const whole = this.choice();
    if (this.next.kind !== 'end') this.unexpected('an operator');
    return whole;
  }

  private get next(): Token {
    return this.tokens[this.position];
  }

  private get previous(): Token {
    return this.tokens[this.position - 1];
  }

  private take(...symbols: string[]): Token | undefined {
    return symbols.includes(this.next.text) ? this.tokens[this.position++] : undefined;
  }

  private fail(span: Span, reason: string): never {
    throw new ExpressionError(this.text, span, reason);
  }

  private unexpected(expected: string): never {
    const { next } = this;
    if (next.kind === 'end') this.fail(next, `Expected ${expected} at the end.`);
    for (const word of [next, this.previous ?? next]) {
      const operator = WORDS_FOR_OPERATORS.get(word.text.toLowerCase());
      if (operator) this.fail(word, `Write ${operator} for ${word.text}.`);
    }
    if (next.kind === 'member')
      this.fail(
        next,
        'A method must follow a column, as in p4.M(). For a sum of vectors, see invariantMass.',
      );
    this.fail(next, `Expected ${expected} here.`);
  }

  private close(opening: Token, closing: string): void {
    if (this.take(closing)) return;
    if (this.next.kind === 'end') this.fail(opening, 'This bracket is never closed.');
    this.unexpected(`an operator or ${closing}`);
  }

  private nested(parse = (): Expression => this.choice()): Expression {
    if (++this.nesting > MAX_NESTING) {
      this.fail(this.next, `This is nested more than ${MAX_NESTING} deep. Move a part into a formula.`);
    }
    const inner = parse();
    this.nesting -= 1;
    return inner;
  }

  private choice(): Expression {
    const condition = this.level(0);
    if (!this.take('?')) return condition;
    const ifTrue = this.nested();
    if (!this.take(':')) this.unexpected(': and the value for the other case');
    const ifFalse = this.nested();
    return expression({ kind: 'choice' }, spanning(condition, ifFalse), [condition, ifTrue, ifFalse]);
  }

  private level(depth: number): Expression {
    if (depth === LEVELS.length) return this.prefixed(() => this.power());
    const symbols = LEVELS[depth];
    const operand = (): Expression => this.level(depth + 1);
    if (symbols[0] === '||' || symbols[0] === '&&') return this.logic(symbols[0], operand);

    let left = operand();
    for (let token, count = 0; (token = this.take(...symbols)); count++) {
      // C would compare the first answer, 0 or 1, with the last bound, and so pass every event.
      if (symbols === ORDERINGS && count > 0) this.fail(token, 'Write a range as a < x && x < b.');
      left = this.binary(token.text as BinaryOperator, left, operand());
    }
    return left;
  }

  private logic(operator: '&&' | '||', operand: () => Expression): Expression {
    const operands = [operand()];
    while (this.take(operator)) {
      if (++this.conditions > MAX_CONDITIONS)
        this.fail(this.previous, `An expression may have at most ${MAX_CONDITIONS} conditions.`);
      operands.push(operand());
    }
    if (operands.length === 1) return operands[0];
    return expression({ kind: 'logic', operator }, spanning(operands[0], this.previous), operands);
  }

  private binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
    const joined = expression({ kind: 'binary', operator }, spanning(left, right), [left, right]);
    if (joined.height > MAX_CHAIN) {
      this.fail(right, `More than ${MAX_CHAIN} operations follow each other. Group them in brackets.`);
    }
    return joined;
  }

  private prefixed(plain: () => Expression): Expression {
    const prefix = this.take(...PREFIXES);
    if (!prefix) return plain();
    const operand = this.nested(() => this.prefixed(plain));
    return expression({ kind: 'unary', operator: prefix.text as UnaryOperator }, spanning(prefix, operand), [
      operand,
    ]);
  }

  /** From left to right, as in TTree::Draw. */
  private power(): Expression {
    let base = this.value();
    while (this.take('^', '**'))
      base = this.binary(
        '^',
        base,
        this.prefixed(() => this.value()),
      );
    return base;
  }

  private value(): Expression {
    const token = this.next;
    if (this.take('(')) {
      const inner = this.nested();
      this.close(token, ')');
      return inner;
    }
    if (this.take('@')) {
      const size = this.nested(() => this.value());
      if (size.kind !== 'call' || !size.size || size.operands[0].kind !== 'column')
        this.fail(token, '@ goes only with the size of a whole list, as in @v.size().');
      return { ...size, start: token.start };
    }
    if (token.kind === 'symbol' || token.kind === 'member' || token.kind === 'end')
      this.unexpected('a column, a number or a bracket');
    this.position += 1;
    const inside = token.text.slice(1, -1);
    switch (token.kind) {
      case 'number':
        return expression({ kind: 'literal', value: numberOf(token.text) }, token);
      case 'text':
        return expression({ kind: 'literal', value: inside.replace(/\\(["'\\])/g, '$1') }, token);
      case 'quoted':
        return this.column(inside.replaceAll('``', '`'), token);
      case 'word': {
        const dot = token.text.lastIndexOf('.');
        if (/[$:]/.test(token.text) || (this.next.text === '(' && dot < 0)) return this.call(token);
        if (CONSTANT_WORDS.includes(token.text))
          return expression({ kind: 'constant', word: token.text }, token);
        if (this.next.text !== '(') return this.column(token.text, token);
        // The last part of a name before a bracket is a method.
        const end = token.start + dot;
        this.position -= 1;
        this.tokens[this.position] = { ...token, kind: 'member', text: token.text.slice(dot), start: end };
        return this.column(token.text.slice(0, dot), { start: token.start, end });
      }
    }
  }

  /** Null for an empty bracket. */
  private indices(): (Expression | null)[] {
    const indices = [];
    for (let opening; (opening = this.take('['));) {
      if (indices.length === 2) this.fail(opening, 'A list takes at most two indices.');
      indices.push(this.next.text === ']' ? null : this.nested());
      this.close(opening, ']');
    }
    return indices;
  }

  /** A name with its indices, and any member or method. */
  private column(name: string, span: Span): Expression {
    const indices = this.indices();
    const indexed = (column: Expression, end = this.previous.end): Expression => {
      const operands = [column, ...indices.filter((index) => index !== null)];
      const whole = { start: span.start, end };
      if (indices.length === 2)
        return expression({ kind: 'cell', free: [!indices[0], !indices[1]] }, whole, operands);
      return indices[0] ? expression({ kind: 'element' }, whole, operands) : column;
    };
    const plain = expression({ kind: 'column', name }, span);
    if (this.next.text === '@' && this.tokens[this.position + 1].text === '.size' && indices.length === 0)
      this.position += 1;
    const member = this.next;
    if (member.kind !== 'member') return indexed(plain);

    this.position += 1;
    let path = member.text.replace('->', '.');
    const opening = this.take('(');
    if (opening && path === '.at' && indices.length === 0) {
      indices.push(this.nested());
      this.close(opening, ')');
      return indexed(plain);
    }
    if (opening && !this.take(')'))
      this.fail(member, 'Only methods without arguments can be called. See deltaR and invariantMass.');
    if (opening && path === '.size' && indices.at(-1) !== null) {
      const list = indexed(plain, member.start);
      return expression({ kind: 'call', name: 'Length$', size: true }, spanning(span, this.previous), [list]);
    }
    if (opening) path = path === '.size' ? SIZES : `${path}()`;
    const named = { kind: 'column', name: name + path } as const;
    if (!indices[0] && indices.length < 2) return expression(named, spanning(span, this.previous));
    return indexed(expression({ ...named, method: spanning(member, this.previous) }, span));
  }

  private call(token: Token): Expression {
    const name = functionSpellings.get(token.text.replace(/^std::/, '')) ?? this.unknownFunction(token);
    const operands: Expression[] = [];
    const opening = this.take('(');
    if (!opening && functionHelp[name].parameters !== null)
      this.fail(token, `Write ${signatureOf(token.text, name)}.`);
    if (opening && !this.take(')')) {
      do operands.push(this.nested());
      while (this.take(','));
      this.close(opening, ')');
    }
    return expression({ kind: 'call', name }, spanning(token, this.previous), operands);
  }

  private unknownFunction(token: Token): never {
    if (token.text === 'not') this.fail(token, 'Write ! for not.');
    const nearest = nearestName(token.text, functionSpellings.keys()) ?? '';
    const meant = functionSpellings.get(nearest);
    const advice = meant ? ` Did you mean ${signatureOf(nearest, meant)}?` : '';
    this.fail(token, `There is no function ${token.text}.${advice}`);
  }
}

/** Reads a cut or formula in the syntax of TTree::Draw. Throws an `ExpressionError`. */
export function parseExpression(text: string): Expression {
  if (text.length > MAX_LENGTH) {
    const excess = { start: MAX_LENGTH, end: text.length };
    throw new ExpressionError(text, excess, `An expression may have at most ${MAX_LENGTH} characters.`);
  }
  return new Parser(text).whole();
}
