import type { ValueType } from '../contract/sources.ts';

/** SQL for one value, with what is known of it before it runs. NULL is a missing value. */
export type Term =
  | { kind: 'truth' | 'text'; sql: string }
  /** Exact, and at most 2^bits in size, which shows which SQL type cannot overflow. */
  | { kind: 'integer'; sql: string; bits: number }
  /** Always DOUBLE. Arithmetic carries NaN along, and `withoutNaN` removes it before anything looks at it. */
  | { kind: 'real'; sql: string; mayBeNaN: boolean };
export type IntegerTerm = Extract<Term, { kind: 'integer' }>;

export const truth = (sql: string): Term => ({ kind: 'truth', sql });
export const integer = (sql: string, bits: number): IntegerTerm => ({ kind: 'integer', sql, bits });
export const real = (sql: string, mayBeNaN = true): Term => ({ kind: 'real', sql, mayBeNaN });

/** The most bits that a HUGEINT holds with room to spare. */
export const EXACT_BITS = 126;
export const integerType = (bits: number): string => (bits < 63 ? 'BIGINT' : 'HUGEINT');

export const BITS = { int32: 31, int64: 63, uint64: 64 };

export function termOf(sql: string, type: ValueType): Term {
  if (type === 'bool') return truth(sql);
  if (type === 'text') return { kind: 'text', sql };
  if (type === 'float32' || type === 'float64') return real(`CAST(${sql} AS DOUBLE)`, false);
  return integer(sql, BITS[type]);
}

export const double = (value: number): string => `CAST('${value}' AS DOUBLE)`;

export function literal(value: number | bigint | boolean | string): Term {
  switch (typeof value) {
    case 'number':
      return real(double(value), false);
    case 'bigint':
      return integer(String(value), value.toString(2).length);
    case 'boolean':
      return truth(String(value));
    case 'string':
      // As bytes, so that no character of the user's reaches the SQL.
      return { kind: 'text', sql: `decode(from_hex('${Buffer.from(value).toString('hex')}'))` };
  }
}

const REPEATABLE_LENGTH = 100;

/**
 * A let expression, so that `body` can use values more than once. Short SQL is repeated, which runs fastest. Long SQL is
 * named by a lambda, or nesting would double its size at each level; DuckDB's own `nullif` is a macro that doubles it too.
 * `body` must hold nothing but these values and constants: DuckDB binds a lambda's body twice.
 */
export function letIn(values: string[], body: (...values: string[]) => string): string {
  if (values.every((sql) => sql.length <= REPEATABLE_LENGTH)) return `(${body(...values)})`;
  const fields = values.map((sql, index) => `f${index} := ${sql}`);
  const named = values.map((_, index) => `_shared.f${index}`);
  return `list_transform([struct_pack(${fields.join(', ')})], lambda _shared: ${body(...named)})[1]`;
}

/** The value where it meets the condition, and otherwise missing. */
export function where(sql: string, condition: (value: string) => string): string {
  return letIn([sql], (value) => `CASE WHEN ${condition(value)} THEN ${value} END`);
}

/** With NaN made missing, as DuckDB holds NaN to be above every number. */
export function withoutNaN(term: Term): Term {
  if (term.kind !== 'real' || !term.mayBeNaN) return term;
  return real(
    where(term.sql, (value) => `NOT isnan(${value})`),
    false,
  );
}

export const asReal = (term: Term): string =>
  term.kind === 'real' ? term.sql : `CAST(${term.sql} AS DOUBLE)`;

export const asTruth = (term: Term): string =>
  term.kind === 'truth' ? term.sql : `(${withoutNaN(term).sql} <> 0)`;

/** Drops any fraction, as C does. A real beyond 64 bits is missing. */
export function asInteger(term: Term): IntegerTerm {
  if (term.kind === 'integer') return term;
  if (term.kind === 'truth') return integer(`CAST(${term.sql} AS INTEGER)`, 1);
  return integer(`TRY_CAST(trunc(${term.sql}) AS BIGINT)`, 63);
}

export const isExact = (term: Term): boolean => term.kind === 'integer' || term.kind === 'truth';

/** Brings terms to the narrowest kind that holds them all, and gives the term that `combine` makes of them. */
export function unified(terms: Term[], combine: (...values: string[]) => string): Term {
  const [first] = terms;
  if (terms.every(({ kind }) => kind === 'text') || terms.every(({ kind }) => kind === 'truth')) {
    return { ...first, sql: combine(...terms.map(({ sql }) => sql)) };
  }
  if (!terms.every(isExact)) return real(combine(...terms.map((term) => asReal(withoutNaN(term)))), false);
  const integers = terms.map(asInteger);
  const bits = Math.max(...integers.map((term) => term.bits));
  return integer(combine(...integers.map(({ sql }) => `CAST(${sql} AS ${integerType(bits)})`)), bits);
}

/** The term as a column of one of the types that files have. */
export function stored(term: Term): { sql: string; type: ValueType } {
  if (term.kind === 'truth') return { sql: term.sql, type: 'bool' };
  if (term.kind === 'text') return { sql: term.sql, type: 'text' };
  if (term.kind === 'integer' && term.bits <= 63)
    return { sql: `TRY_CAST(${term.sql} AS BIGINT)`, type: 'int64' };
  return { sql: asReal(withoutNaN(term)), type: 'float64' };
}
