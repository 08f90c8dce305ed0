import runtime from '../../../../resources/exports/columns.py?raw';
import { doubleText } from '../../../numerics/float32.ts';
import { namedCuts, type Target } from '../target.ts';
import { quoted } from '../inputs.ts';
import type { Computation } from './computation.ts';
import type { Operator, Value } from './values.ts';

/** The rest have the same names in NumPy. Python's own operators would raise an error at 1 / 0. */
const FUNCTIONS: Partial<Record<Operator, string>> = {
  '+': 'np.add',
  '-': 'np.subtract',
  '*': 'np.multiply',
  '/': 'np.divide',
  '<': 'np.less',
  '<=': 'np.less_equal',
  '==': 'np.equal',
  '&': '_bitwise_and',
  and: 'np.logical_and',
  or: 'np.logical_or',
  not: 'np.logical_not',
  pow: 'np.power',
  asin: 'np.arcsin',
  acos: 'np.arccos',
  atan: 'np.arctan',
  atan2: 'np.arctan2',
  asinh: 'np.arcsinh',
  acosh: 'np.arccosh',
  atanh: 'np.arctanh',
  erf: '_erf',
  erfc: '_erfc',
  same: 'np.equal',
  contains: '_contains',
  absent: '_absent',
  bytes: '_bytes',
};

const READERS = { column: '_numbers', high: '_high_limb', low: '_low_limb', size: 'len' };

function constantText(value: number | string): string {
  if (typeof value === 'string') return `np.array(${quoted(value)}, object)`;
  if (Number.isNaN(value)) return 'np.nan';
  return Number.isFinite(value) ? doubleText(value) : `${value < 0 ? '-' : ''}np.inf`;
}

/** The module's part that takes the file's own columns. `answer` is the code that answers for the scored rows. */
export function pythonColumns(
  { inputs, steps, features, scored, event }: Computation,
  answer: string,
  shapeOf: (rows: string) => string,
): string {
  const names = new Map<Value, string>();
  const list = (values: Value[]): string => values.map((value) => names.get(value)).join(', ');
  const lines = steps.flatMap((step, at) => {
    names.set(step, step.kind === 'constant' ? constantText(step.value) : `v${at}`);
    if (step.kind === 'operation')
      return `    v${at} = ${FUNCTIONS[step.name] ?? `np.${step.name}`}(${list(step.operands)})`;
    if (step.kind !== 'reading') return [];
    const reader = step.type === 'text' ? '_texts' : READERS[step.name];
    return `    v${at} = ${reader}(x[${inputs.findIndex(({ name }) => name === step.column.name)}])`;
  });
  return `COLUMNS = [${inputs.map(({ stored }) => quoted(stored)).join(', ')}]


def score_of_columns(columns):
    """What predict gives, with NaN where the preselection fails.

    \`columns\` gives the file's own N values, sentinels and all, for each name in COLUMNS. It may be a dictionary of arrays,
    a data frame or a structured array.
    """
    x, scored, event = _rows_of(columns)
    scores = np.full(${shapeOf('len(x)')}, np.nan)
    if scored.any():
        with np.errstate(over="ignore", invalid="ignore"):
            scores[scored] = ${answer}
    return scores


def features_of_columns(columns):
    """The [N, F] array of FEATURES, with NaN for a missing value."""
    return _rows_of(columns)[0]


${runtime}

def _compute(x):
${lines.join('\n')}
    return [${list(features)}], ${names.get(scored)}, ${event ? list(event) : '0, 0'}
`;
}

/** The lines that name the outputs, if there are several, and give any cuts. */
export const pythonConstants = ({ scale, names }: Target): string[] => [
  ...(names.length > 0 ? [`OUTPUTS = [${names.map(quoted).join(', ')}]`] : []),
  ...namedCuts(scale).map(([name, cut]) => `${name.replace('cut', 'CUT')} = ${cut}`),
];

/** A snippet that defines `score` for the file's own columns, between the lines that load the model and those that run it. */
export function pythonColumnsSnippet(target: Target, load: string[], body: string[]): string {
  return [
    ...load,
    ...pythonConstants(target),
    '',
    '',
    'def score(columns):',
    "    # columns gives the file's own values by name, as a dictionary of arrays or a data frame does.",
    '    # The score is NaN where the preselection fails.',
    ...body.map((line) => `    ${line}`),
    '',
  ].join('\n');
}
