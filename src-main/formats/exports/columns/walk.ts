// The one walk over an expression for every target. The compiler to SQL has already checked its names and types.
import { InputError } from '../../../contract/errors.ts';
import { quoteName } from '../../../contract/expressions.ts';
import type { InputColumn } from '../../../contract/recipe.ts';
import { parseExpression } from '../../../expressions/parse.ts';
import {
  type Definitions,
  expressionsByName,
  sentinelsAs,
  sentinelsOf,
} from '../../../expressions/recipe.ts';
import {
  constantOf,
  type Expression,
  type ExpressionOf,
  namedEquality,
} from '../../../expressions/syntax.ts';
import { BITS } from '../../../expressions/terms.ts';
import { getOrInsert } from '../../../numerics/memo.ts';
import type { RecipeSql } from '../../../store/recipe-sql.ts';
import { numberFunctions } from './functions.ts';
import { countOf, reducedExactly } from './integers.ts';
import {
  absentIf,
  applyBinary,
  applyChoice,
  applyLogic,
  applyUnary,
  asInteger,
  asTruth,
  either,
  isAbsent,
  isExact,
  isText,
  literal,
  type NumberTerm,
  real,
  type Term,
  textTest,
  type TextTerm,
  truth,
} from './terms.ts';
import {
  all,
  any,
  atMost,
  constant,
  equal,
  less,
  not,
  op,
  POSITION,
  reading,
  reduced,
  type Value,
  where,
} from './values.ts';

/** A list formula is worked out afresh for each index into it, so a chain of them can grow without bound. */
const MAX_PARTS = 50_000;

const FIRST = constant(0);

/** A column or a formula. One that is no list has no length, and the same value at any position. */
interface Named {
  length?: Value;
  at(position: Value): Term;
}

/** The lengths of the lists that a loop runs over. Those inside `Alt$` do not cut it short. */
interface Loop {
  lengths: Set<Value>;
  padded: Set<Value>;
}

interface Place {
  position: Value;
  loop?: Loop;
  padded?: boolean;
  /** Whether a column's sentinels are missing here. */
  masks?: (name: string) => boolean;
}

function lengthOf({ lengths, padded }: Loop): Value | undefined {
  const shorter = (a: Value, b: Value): Value => where(less(a, b), a, b);
  const longer = (a: Value, b: Value): Value => where(less(a, b), b, a);
  if (lengths.size > 0) return [...lengths].reduce(shorter);
  return padded.size > 0 ? [...padded].reduce(longer) : undefined;
}

const isOutside = (position: Value, length: Value): Value =>
  not(all(atMost(0, position), less(position, length)));

function storedTerm(column: InputColumn, index: Value[]): Term {
  const [value, high, low] = (['column', 'high', 'low'] as const).map((name) => reading(name, column, index));
  switch (column.type) {
    case 'text':
      return { text: value, missing: op('absent', value) };
    case 'float32':
    case 'float64':
      return real(value);
    case 'bool':
      return { real: value, bits: 1 };
    case 'int32':
      return { real: value, bits: BITS.int32 };
    default:
      return { real: value, bits: BITS[column.type], limbs: [high, low] };
  }
}

/** Turns a recipe's names and cuts into values. */
export class Walk {
  readonly #named = new Map<string, Named>();
  #parts = 0;

  /** `sql` tells each formula's type. */
  constructor(
    private readonly definitions: Definitions,
    private readonly columns: ReadonlyMap<string, InputColumn>,
    private readonly sql: RecipeSql,
  ) {}

  /** Where the rows are objects, it is the element at `POSITION`. */
  row(name: string, masked = false): Term {
    return this.#element(name, POSITION, { position: POSITION, masks: () => masked });
  }

  length(name: string): Value | undefined {
    return this.#lookUp(name).length;
  }

  /** An entry passes a cut on a list if any element does. */
  passes(cut: string): Value {
    const whole = parseExpression(cut);
    const at = (place: Place): Value => asTruth(this.#number(whole, place)).yes;
    if (this.definitions.objects !== null) return at({ position: POSITION });
    const [passes, length] = this.#looping(at);
    return length ? less(0, reduced('max', length, truth(passes).real)) : at({ position: FIRST });
  }

  #looping<T>(body: (place: Place) => T, masks?: Place['masks']): [T, length?: Value] {
    const loop = { lengths: new Set<Value>(), padded: new Set<Value>() };
    return [body({ position: POSITION, loop, masks }), lengthOf(loop)];
  }

  #lookUp(name: string): Named {
    return getOrInsert(this.#named, name, () => {
      const expression = expressionsByName(this.definitions).get(name);
      if (expression !== undefined) return this.#formula(name, parseExpression(expression));
      const column = this.columns.get(name) as InputColumn;
      if (column.nested) throw new InputError(`"${name}" holds lists within a list`);
      if (column.alias !== undefined) return this.#formula(name, parseExpression(column.alias));
      const length = column.list ? reading('size', column) : undefined;
      return { length, at: (position) => storedTerm(column, column.list ? [position] : []) };
    });
  }

  #formula(name: string, whole: Expression): Named {
    const { type, list } = this.sql.entryExpression(quoteName(name));
    const stored = (place: Place): Term => {
      const term = this.#term(whole, place);
      return type === 'float64' ? real((term as NumberTerm).real) : term;
    };
    if (!list) {
      const term = stored({ position: FIRST });
      return { at: () => term };
    }
    const [each, length] = this.#looping(stored);
    const elements = new Map<unknown, Term>([[POSITION, each]]);
    const keyOf = (position: Value): unknown => (position.kind === 'constant' ? position.value : position);
    return { length, at: (position) => getOrInsert(elements, keyOf(position), () => stored({ position })) };
  }

  #element(name: string, position: Value, { masks }: Place): Term {
    const { length, at } = this.#lookUp(name);
    const term = length ? absentIf(isOutside(position, length), at(position)) : at(position);
    const values = masks?.(name) ? sentinelsOf(this.definitions, name) : [];
    if (values.length === 0) return term;
    // Another file may hold in doubles what training had in floats, and a float equals only its own spelling.
    const { type } = this.sql.entryExpression(quoteName(name));
    const sentinels = sentinelsAs(type === 'float32' ? 'float64' : type, values);
    if (isText(term) || sentinels.length === 0) return term;
    return absentIf(any(...sentinels.map((sentinel) => equal(term.real, sentinel))), term);
  }

  #number(part: Expression, place: Place): NumberTerm {
    return this.#term(part, place) as NumberTerm;
  }

  #term(part: Expression, place: Place): Term {
    if (++this.#parts > MAX_PARTS)
      throw new InputError(`written out, the formulas have over ${MAX_PARTS.toLocaleString('en')} parts`);
    const number = (at: number): NumberTerm => this.#number(part.operands[at], place);
    switch (part.kind) {
      case 'literal':
        return literal(part.value);
      case 'constant':
        return literal(constantOf(part.word));
      case 'column': {
        const length = this.length(part.name);
        if (length) place.loop?.[place.padded ? 'padded' : 'lengths'].add(length);
        return this.#element(part.name, place.position, place);
      }
      case 'element':
        return this.#element(
          (part.operands[0] as ExpressionOf<'column'>).name,
          asInteger(number(1)).real,
          place,
        );
      case 'cell':
        throw new InputError('a list is given two indices');
      case 'unary':
        return applyUnary(part.operator, number(0));
      case 'binary': {
        const [a, b] = part.operands.map((operand) => this.#term(operand, this.#forEquality(part, place)));
        if (!isText(a)) return applyBinary(part.operator, a, b as NumberTerm);
        const same = textTest('same', a, b as TextTerm);
        return part.operator === '==' ? same : applyUnary('!', same);
      }
      case 'logic':
        return applyLogic(part.operator, [...part.operands.keys()].map(number));
      case 'choice':
        return applyChoice(
          number(0),
          this.#term(part.operands[1], place),
          this.#term(part.operands[2], place),
        );
      case 'call':
        return this.#call(part, place);
    }
  }

  /** `x == -999` sees the sentinel even inside `masked`. */
  #forEquality(part: Expression, place: Place): Place {
    const { masks } = place;
    const asked = namedEquality(part);
    if (!masks || !asked || !sentinelsOf(this.definitions, asked.name).includes(asked.value)) return place;
    return { ...place, masks: (name) => name !== asked.name && masks(name) };
  }

  /** A list of objects is a number, which counts them. */
  #size(whole: ExpressionOf<'column'>, place: Place): Term {
    const column = whole.kind === 'column' && this.sql.column(whole.name, true);
    if (!column || column.width || (column.type === 'text' && !column.list))
      throw new InputError('size() is taken of a text, or of an array of two dimensions');
    const length = this.length(whole.name);
    return length ? countOf(length) : this.#term(whole, place);
  }

  #call(part: ExpressionOf<'call'>, place: Place): Term {
    const { name, operands } = part;
    const terms = (inner = place): Term[] => operands.map((operand) => this.#term(operand, inner));
    const masked = { ...place, masks: () => true };
    if (part.size) return this.#size(operands[0] as ExpressionOf<'column'>, place);
    switch (name) {
      case 'Entry$':
        throw new InputError('Entry$ is no column of the event');
      case 'Iteration$':
        return countOf(place.position);
      case 'Alt$': {
        const first = this.#term(operands[0], { ...place, padded: true });
        return either(isAbsent(first), this.#term(operands[1], place), first);
      }
      case 'Length$':
        return countOf(this.#looping(terms, place.masks)[1] ?? constant(1));
      case 'Sum$':
      case 'Max$':
      case 'Min$':
      case 'MaxIf$':
      case 'MinIf$': {
        const [both, length] = this.#looping(terms, place.masks);
        const [values, condition] = both as NumberTerm[];
        const element = condition ? absentIf(not(asTruth(condition).yes), values) : values;
        if (!length && !element.real.varies) return either(isAbsent(element), literal(0n), element);
        const kind = name === 'Sum$' ? 'sum' : name.startsWith('Max') ? 'max' : 'min';
        const count = length ?? constant(1);
        return isExact(element)
          ? reducedExactly(kind, count, element)
          : real(reduced(kind, count, element.real));
      }
      case 'masked':
        return terms(masked)[0];
      case 'present':
        return truth(not(any(...terms(masked).map(isAbsent))));
      case 'isnan':
        return truth(isAbsent(terms()[0]));
      case 'strstr':
        return textTest('contains', ...(terms() as [TextTerm, TextTerm]));
      default:
        return numberFunctions[name](...(terms() as NumberTerm[]));
    }
  }
}
