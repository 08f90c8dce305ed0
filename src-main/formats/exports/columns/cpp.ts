import runtime from '../../../../resources/exports/columns.h?raw';
import { doubleText } from '../../../numerics/float32.ts';
import { vectorMember } from '../../../selection/names.ts';
import { cppString, identifierFor, frameColumn, isIdentifier } from '../cpp-text.ts';
import type { Target } from '../target.ts';
import { quoted } from '../inputs.ts';
import type { Computation, Input } from './computation.ts';
import { type Operator, schedule, type Value } from './values.ts';

const TYPES = { number: 'double', truth: 'bool', text: 'std::string' };
const PASSED_AS = { double: 'double', int64: 'long long', uint64: 'unsigned long long' };

const OPERATORS: Partial<Record<Operator, (...operands: string[]) => string>> = {
  ...Object.fromEntries(['+', '-', '*', '/', '<', '<=', '=='].map((it) => [it, (a, b) => `${a} ${it} ${b}`])),
  '&': (a, b) => `detail::bitwise_and(${a}, ${b})`,
  and: (a, b) => `${a} && ${b}`,
  or: (a, b) => `${a} || ${b}`,
  not: (a) => `!${a}`,
  where: (test, a, b) => `${test} ? ${a} : ${b}`,
  same: (a, b) => `${a} == ${b}`,
  contains: (a, b) => `${a}.find(${b}) != std::string::npos`,
  absent: () => 'false',
  bytes: (a) => `static_cast<double>(${a}.size())`,
} satisfies Record<string, (...operands: string[]) => string>;

function constantText(value: number | string): string {
  if (typeof value === 'string') return `std::string(${cppString(value)}, ${Buffer.byteLength(value)})`;
  if (Number.isNaN(value)) return 'detail::kMissing';
  return Number.isFinite(value) ? doubleText(value) : `${value < 0 ? '-' : ''}detail::kInfinity`;
}

/** The statements of one function, each written when it is first needed. */
class Body {
  readonly lines: string[] = [];
  readonly #names = new Map<Value, string>();
  readonly #steps: Value[];
  readonly #stepOf: (value: Value) => Value;
  #count = 0;

  constructor(
    private readonly inputs: Input[],
    outputs: Value[],
  ) {
    ({ steps: this.#steps, stepOf: this.#stepOf } = schedule(outputs));
    for (const step of this.#steps) if (!step.varies) this.#write(step, '  ');
  }

  nameOf(output: Value): string {
    return this.#name(this.#stepOf(output));
  }

  /** A loop that computes the outputs at each position, and then does what `last` says. */
  loop(length: Value, outputs: Value[], last: () => string[]): void {
    this.#loop(this.#stepOf(length), outputs.map(this.#stepOf), last);
  }

  #name(step: Value): string {
    if (step.kind === 'constant') return constantText(step.value);
    return step.kind === 'position' ? 'i' : (this.#names.get(step) as string);
  }

  #loop(length: Value, outputs: Value[], last: () => string[]): void {
    const inside = new Set(outputs.filter(({ varies }) => varies));
    // A set's iterator also visits what is added on the way.
    for (const { operands } of inside)
      for (const operand of operands) if (operand.varies) inside.add(operand);
    this.lines.push(`  for (double i = 0; i < ${this.#name(length)}; i++) {`);
    for (const step of this.#steps) if (inside.has(step)) this.#write(step, '    ');
    this.lines.push(...last().map((line) => `    ${line}`), '  }');
  }

  #write(step: Value, indent: string): void {
    if (step.kind === 'constant' || step.kind === 'position') return;
    const name = `v${this.#count++}`;
    if (step.kind === 'reduction') {
      const [length, element] = step.operands;
      this.lines.push(`  detail::Reduction ${name}_all;`);
      this.#loop(length, [element], () => [`${name}_all.add(${this.#name(element)});`]);
    }
    this.lines.push(`${indent}const ${TYPES[step.type]} ${name} = ${this.#text(step, name)};`);
    this.#names.set(step, name);
  }

  #text(step: Exclude<Value, { kind: 'constant' | 'position' }>, name: string): string {
    const operands = step.operands.map((operand) => this.#name(operand));
    if (step.kind === 'reduction') return `${name}_all.${step.name}`;
    if (step.kind === 'operation')
      return OPERATORS[step.name]?.(...operands) ?? `std::${step.name}(${operands.join(', ')})`;
    const at = this.inputs.findIndex((input) => input.name === step.column.name);
    const { passedAs, list } = this.inputs[at];
    if (step.name === 'size') return `static_cast<double>(x${at}.size())`;
    const value = list ? `x${at}[static_cast<std::size_t>(${operands[0]})]` : `x${at}`;
    const read =
      passedAs === 'text'
        ? `detail::text_of(${value}, 0)`
        : step.name === 'column'
          ? `static_cast<double>(${value})`
          : `detail::${step.name}_limb(static_cast<${PASSED_AS[passedAs]}>(${value}))`;
    return list ? `detail::holds(x${at}.size(), ${operands[0]}) ? ${read} : ${TYPES[step.type]}()` : read;
  }
}

/** A list or a text may be of any type that has elements. */
const isGeneric = ({ list, passedAs }: Input): boolean => list || passedAs === 'text';

function declaration(inputs: Input[], result: string, name: string, lines: string[]): string {
  const generic = inputs.flatMap((input, at) => (isGeneric(input) ? `class X${at}` : []));
  const used = new Set(
    lines
      .join('\n')
      .replace(/"(?:[^"\\]|\\.)*"/g, '')
      .match(/\bx\d+\b/g),
  );
  const parameters = inputs.map((input, at) => {
    const type = isGeneric(input) ? `const X${at}&` : PASSED_AS[input.passedAs as keyof typeof PASSED_AS];
    return used.has(`x${at}`) ? `${type} x${at}` : type;
  });
  const lead = generic.length > 0 ? `template <${generic.join(', ')}>\n` : '';
  return `${lead}inline ${result} ${name}(${parameters.join(', ')}) {\n${lines.join('\n')}\n}`;
}

function rowsFunction({ inputs, features, scored, event, objects }: Computation): string {
  const outputs = [...features, scored, ...(event ?? [])];
  const body = new Body(inputs, objects ? [...outputs, objects] : outputs);
  const row = (): string => {
    const floats = features.map((feature) => `static_cast<float>(${body.nameOf(feature)})`);
    const id = event ? `detail::of_limbs(${event.map((limb) => body.nameOf(limb)).join(', ')})` : '0';
    return `Row{{${floats.join(', ')}}, ${body.nameOf(scored)}, ${id}}`;
  };
  if (!objects) return declaration(inputs, 'Row', 'rows_of', [...body.lines, `  return ${row()};`]);
  body.lines.push('  std::vector<Row> rows;');
  body.loop(objects, outputs, () => [`rows.push_back(${row()});`]);
  return declaration(inputs, 'std::vector<Row>', 'rows_of', [...body.lines, '  return rows;']);
}

function passesFunction({ inputs, passes }: Computation): string {
  const body = new Body(inputs, [passes]);
  return declaration(inputs, 'bool', 'passes_preselection', [
    ...body.lines,
    `  return ${body.nameOf(passes)};`,
  ]);
}

/** The header's part that takes the file's own columns. `answer` is the code that answers for features `x` without sentinels. */
export function cppColumns(computation: Computation, answer: string, { names }: Target): string {
  const { inputs, objects } = computation;
  const rows = `detail::rows_of(${inputs.map((_, at) => `x${at}`).join(', ')})`;
  const [one, missing] =
    names.length > 0
      ? ['std::vector<double>', `detail::Outputs(${names.length}, detail::kMissing)`]
      : ['double', 'detail::kMissing'];
  const [scores, features] = [one, 'std::vector<float>'].map((type) =>
    objects ? `std::vector<${type}>` : type,
  );
  const each = objects ? ' of each object' : '';
  const kindOf = ({ list, passedAs }: Input): string =>
    `${list ? 'a list of ' : ''}${passedAs === 'text' ? 'text' : PASSED_AS[passedAs]}`;
  return `// The functions below compute the formulas and the preselection. They take the file's own columns, sentinels and all:
${inputs.map((input, at) => `//   x${at}: ${quoted(input.stored)}, ${kindOf(input)}`).join('\n')}
// They carry missing values as NaN, so they are left out under -ffast-math.
#if !defined(__FINITE_MATH_ONLY__) || !__FINITE_MATH_ONLY__

namespace detail {

${runtime}
${rowsFunction(computation)}

inline ${one} answer(Inputs x, long long event) { return ${answer}; }

}  // namespace detail

constexpr std::size_t kColumnCount = ${inputs.length};
constexpr const char* kColumns[] = {${inputs.map(({ stored }) => cppString(stored)).join(', ')}};

// What predict gives${objects ? ' for each object' : ''}, or NaN where the preselection fails.
${declaration(inputs, scores, 'score_of_columns', [`  return detail::scores_of(${rows}, detail::answer, ${missing});`])}

// The features${each}, with NaN for a missing value.
${declaration(inputs, features, 'features_of_columns', [`  return detail::features_of(${rows});`])}
${objects ? '' : `\n${passesFunction(computation)}\n`}
#endif
`;
}

const isLorentzMember = ({ stored, list }: Pick<Input, 'stored' | 'list'>): boolean =>
  !list && /(\.fP\.f[XYZ]|(?<!\.fCoordinates)\.fE)$/.test(stored);

/** The statement that gives a column a plain name. RDataFrame knows a vector that was stored whole, and not its members. */
function naming({ stored, list }: Input, name: string): string[] {
  const alias = `frame = frame.Alias("${name}", ${cppString(stored)});`;
  const member = vectorMember(stored);
  if (!member) return [`  ${alias}`];
  const { vector, component } = member;
  const [whole, dotted] = [vector, `${vector}.`].map((it) => cppString(it));
  const read = list
    ? `return ROOT::VecOps::Map(${name}_of, [](const auto& each) { return each.${component}(); });`
    : `${name}_of.${component}()`;
  // A branch's name may end in a dot, which only compiled code can read.
  const define = isLorentzMember({ stored, list })
    ? `Define("${name}", [](const TLorentzVector& p4) { return p4.${component}(); }, {frame.HasColumn(${whole}) ? ${whole} : ${dotted}})`
    : `Alias("${name}_of", ${whole}).Define("${name}", "${read}")`;
  return [`  if (frame.HasColumn(${cppString(stored)})) ${alias}`, `  else frame = frame.${define};`];
}

export function dataFrameColumnsSnippet({ inputs, recipe, objects }: Computation, target: Target): string {
  const { file } = target;
  const space = identifierFor(file);
  const { column, advice } = frameColumn(target);
  const spelled = inputs.map(({ stored }, at) => (isIdentifier(stored) ? stored : `${space}_column${at}`));
  const call = (name: string): string => `"${space}::${name}(${spelled.join(', ')})"`;
  const filters = recipe.cuts.length > 0 && !objects;
  return [
    '#include <ROOT/RDataFrame.hxx>',
    '#include <TInterpreter.h>',
    ...(inputs.some(isLorentzMember) ? ['#include <TLorentzVector.h>'] : []),
    '',
    objects
      ? `// Adds the list "${column}", with NaN for an object that fails the preselection.`
      : `// ${filters ? 'Applies the preselection, and adds' : 'Adds'} the column "${column}". ${advice}`,
    `ROOT::RDF::RNode scored_by_${space}(ROOT::RDF::RNode frame) {`,
    `  gInterpreter->Declare(${cppString(`#include "${file}"`)});`,
    ...inputs.flatMap((input, at) => (isIdentifier(input.stored) ? [] : naming(input, spelled[at]))),
    '  return frame',
    ...(filters ? [`      .Filter(${call('passes_preselection')}, "preselection")`] : []),
    `      .Define("${column}", ${call('score_of_columns')});`,
    '}',
    '',
  ].join('\n');
}
