import { InputError } from '../contract/errors.ts';
import { quoteName } from '../contract/expressions.ts';
import type { ColumnInfo, ValueType } from '../contract/sources.ts';
import {
  compileCut,
  compileExpression,
  compileNumber,
  type Operand,
  type Scope,
} from '../expressions/compile.ts';
import { quoteText, sqlType } from '../expressions/sql.ts';
import { type Definitions, expressionsByName, sentinelsAs, sentinelsOf } from '../expressions/recipe.ts';
import { storedName } from '../io/parquet/parts.ts';
import { getOrInsert } from '../numerics/memo.ts';
import type { NamedColumns } from './named-columns.ts';

const MAX_NESTED_FORMULAS = 100;
/** It sets an alias apart from a formula of the same name. */
const ALIAS = 'alias ';

/** A number to compare with a column, rounded as the column's own values were. */
export function numberLiteral(value: number, type: ValueType): string {
  return `'${type === 'float32' ? Math.fround(value) : value}'::DOUBLE`;
}

/** This serves only `masked()`, within expressions. */
function withoutSentinels(operand: Operand, values: number[]): Operand {
  const { sql, type, list } = operand;
  const sentinels = sentinelsAs(type, values);
  if (sentinels.length === 0) return operand;
  const literals = sentinels.map((value) => numberLiteral(value, type)).join(', ');
  const blank = (value: string): string =>
    `CASE WHEN ${value}::DOUBLE NOT IN (${literals}) THEN ${value} END`;
  return {
    ...operand,
    sql: list ? `list_transform(${sql}, lambda element: ${blank('element')})` : `(${blank(sql)})`,
  };
}

/** These make a row of each object. */
function objectIndices({ sql, sizes }: Operand): string[] {
  const index = `unnest(range(len(${sql}))) AS object_index`;
  if (!sizes) return [index];
  const each = (value: string): string =>
    `unnest(list_resize(flatten(list_transform(${sizes}, lambda size, place: ${value})), len(${sql})))`;
  return [
    index,
    `${each('list_transform(range(size), lambda element: place - 1)')} AS object_outer`,
    `${each('range(size)')} AS object_inner`,
  ];
}

export interface FeatureInput {
  sql: string;
  /** The type in which the column holds its values, and so its sentinels. */
  type: ValueType;
  sentinels: number[];
}

interface Formula extends Operand {
  /** One more than that of the deepest formula it reads. */
  depth: number;
  definition: string;
}

/**
 * One query over one table, for training and `apply` alike. It compiles expressions, notes the stored columns and
 * formulas that they need, and then wraps them in the steps that make those.
 */
export class RecipeSql {
  readonly #expressions: Map<string, string>;
  readonly #inputs = new Map<string, { column: ColumnInfo; sql: string }>();
  readonly #formulas = new Map<string, Formula>();
  readonly #objects?: Operand;
  /** The formulas being compiled, outermost first. */
  readonly #open: { name: string; depth: number }[] = [];

  /** A column found only `elsewhere`, in other tables, is missing throughout this one. */
  constructor(
    private readonly definitions: Definitions,
    private readonly columns: NamedColumns,
    private readonly elsewhere: NamedColumns = new Map(),
  ) {
    this.#expressions = expressionsByName(definitions);
    if (definitions.objects !== null) this.#objects = this.#objectList(definitions.objects);
  }

  /** The stored columns that `select` reads, in the order of their `storedName`s. */
  get inputs(): ColumnInfo[] {
    return [...this.#inputs.values()].map(({ column }) => column);
  }

  get perObject(): boolean {
    return this.definitions.objects !== null;
  }

  get objectIndex(): string {
    return this.perObject ? 'object_index' : '0';
  }

  expression(text: string): Operand {
    return compileExpression(text, this.#rowScope());
  }

  /** The file's own values. With `whole`, a list stays one even where the rows are objects. */
  column(name: string, whole = false): Operand {
    return this.#operand(name, whole ? this.#scope(null) : this.#rowScope(), whole);
  }

  /** One of the table's own columns, whatever the recipe calls it. */
  input(column: ColumnInfo): Operand {
    const { name, type, list, width, alias } = column;
    // It goes by the names of columns, which no formula can take from it.
    if (alias !== undefined) return this.#formula(`${ALIAS}${name}`, alias, this.#scope(null, false));
    const { sql } = getOrInsert(this.#inputs, name, () => ({ column, sql: storedName(this.#inputs.size) }));
    const sizes = column.sizes && this.input({ name: column.sizes, type: 'int32', list: true }).sql;
    return { type, list, sql, width, sizes };
  }

  /** A value for each entry, even where the rows are objects. */
  entryExpression(text: string): Operand {
    return compileExpression(text, this.#scope(null));
  }

  weight(text: string): string {
    return compileNumber(text, this.#rowScope());
  }

  cut(text: string): string {
    return compileCut(text, this.#rowScope());
  }

  /** One answer for all the objects of an entry. */
  entryCut(text: string): string {
    return compileCut(text, this.#scope(null));
  }

  /** One number for each row. Its sentinels are still in it, as the kernel that makes a feature removes them. */
  feature(name: string): FeatureInput {
    const scope = this.#rowScope();
    const { sql, list } = this.#operand(name, scope);
    const { type } = scope.column(name) as Operand;
    if (type === 'text')
      throw new InputError(`The column "${name}" holds text, and only numbers can be used here.`);
    if (list) {
      throw new InputError(
        `The column "${name}" holds a list for each event. Define a formula such as ${quoteName(name)}[0] or ` +
          `Sum$(${quoteName(name)}), or take one row for each of its elements.`,
      );
    }
    return { sql, type, sentinels: sentinelsAs(type, sentinelsOf(this.definitions, name)) };
  }

  /** `relation` has `entry` and the `inputs`. Rows come in the order of entry, then object. */
  select(values: readonly string[], relation: string): string {
    const layers: string[][] = [];
    for (const { depth, definition } of this.#formulas.values()) (layers[depth] ??= []).push(definition);
    if (this.#objects) layers.push(objectIndices(this.#objects));
    const rows = layers.reduce((from, layer) => `(SELECT *, ${layer.join(', ')} FROM ${from})`, relation);
    return `SELECT ${values.map((value, index) => `${value} AS r${index}`).join(', ')} FROM ${rows}`;
  }

  #objectList(name: string): Operand {
    const objects = this.entryExpression(quoteName(name));
    if (!objects.list)
      throw new InputError(`The column "${name}" holds no list, so it cannot give one row for each object.`);
    return objects;
  }

  #operand(name: string, scope: Scope, whole = false): Operand {
    const column = scope.column(name);
    return column && (whole || !column.list) ? column : compileExpression(quoteName(name), scope);
  }

  #rowScope(): Scope {
    return this.#scope(this.perObject ? this.objectIndex : null);
  }

  #scope(objectIndex: string | null, hasFormulas = true): Scope {
    const scope: Scope = {
      objectIndex,
      ...(this.#objects?.sizes && { objectCell: { outer: 'object_outer', inner: 'object_inner' } }),
      names: () => [
        ...new Set([...this.columns.keys(), ...this.elsewhere.keys(), ...this.#expressions.keys()]),
      ],
      masked: () => this.#masked(scope),
      column: (name) => {
        const expression = hasFormulas ? this.#expressions.get(name) : undefined;
        return expression === undefined ? this.#stored(name) : this.#formula(name, expression);
      },
    };
    return scope;
  }

  #masked(scope: Scope): Scope {
    return {
      ...scope,
      withSentinel: (name, value) =>
        sentinelsOf(this.definitions, name).includes(value) ? scope.column(name) : undefined,
      column: (name) => {
        const operand = scope.column(name);
        return operand && withoutSentinels(operand, sentinelsOf(this.definitions, name));
      },
    };
  }

  #stored(name: string): Operand | undefined {
    const column = this.columns.get(name);
    if (column?.constant !== undefined) {
      const { type, constant } = column;
      const sql = typeof constant === 'string' ? quoteText(constant) : numberLiteral(constant, type);
      return { type, list: false, sql: `(${sql}::${sqlType(column)})` };
    }
    if (column) return this.input(column);
    const other = this.elsewhere.get(name);
    if (!other) return undefined;
    const { type, list, width } = other;
    const sql = `(${list ? '[]' : 'NULL'}::${sqlType(other)})`;
    return { type, list, sql, width, sizes: other.sizes && '([]::INTEGER[])' };
  }

  /** Each formula is a column of a subquery, so that a chain of them grows no faster than its text. */
  #formula(name: string, expression: string, scope = this.#scope(null)): Operand {
    let formula = this.#formulas.get(name);
    if (!formula) {
      if (this.#open.some((open) => open.name === name)) {
        throw new InputError(
          `The formula "${name}" is defined in terms of itself. Give it a name of its own.`,
        );
      }
      if (this.#open.length >= MAX_NESTED_FORMULAS) {
        throw new InputError(`Formulas may build on each other at most ${MAX_NESTED_FORMULAS} deep.`);
      }
      const open = { name, depth: 0 };
      this.#open.push(open);
      const { sql, type, list, sizes } = compileExpression(expression, scope);
      this.#open.pop();
      const alias = `formula${this.#formulas.size}`;
      formula = { sql: alias, type, list, depth: open.depth, definition: `${sql} AS ${alias}` };
      if (sizes) {
        formula.sizes = `${alias}_sizes`;
        formula.definition += `, ${sizes} AS ${formula.sizes}`;
      }
      this.#formulas.set(name, formula);
    }
    const reader = this.#open.at(-1);
    if (reader) reader.depth = Math.max(reader.depth, formula.depth + 1);
    return formula;
  }
}
