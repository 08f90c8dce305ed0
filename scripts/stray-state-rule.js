// A lint rule against window state that would be lost on reopening, or carried into the next session.

const FIELD = /^(input|select|textarea|Checkbox|Slider|Tabs|\w*(Field|Select|Picker))$/;
const HOLDER = /^(Action|SvelteMap|SvelteSet)$/;

const isState = ({ type, callee }) =>
  (type === 'CallExpression' && (callee.object ?? callee).name === '$state') ||
  (type === 'NewExpression' && HOLDER.test(callee.name));

function isModuleLevel({ parent }) {
  const holder = parent.type === 'ExportNamedDeclaration' ? parent.parent : parent;
  if (holder.type !== 'SvelteScriptElement') return holder.type === 'Program';
  return holder.startTag.attributes.some(({ key }) => key.name === 'module');
}

/** Whether it is an instance of a class of its own file that has state. */
function isStatefulInstance({ init }, sourceCode) {
  if (init?.type !== 'NewExpression') return false;
  const { resolved } =
    sourceCode.getScope(init).references.find(({ identifier }) => identifier === init.callee) ?? {};
  const declaration = resolved?.defs[0]?.node;
  return (
    declaration?.type === 'ClassDeclaration' &&
    declaration.body.body.some(({ value }) => value && isState(value))
  );
}

/** Whether a field shows or sets the variable, as opposed to being only disabled or labelled by it. */
function isInField(node) {
  if (!node) return false;
  if (node.parent?.type !== 'SvelteStartTag') return isInField(node.parent);
  const attribute = node.key?.name?.name ?? node.key?.name;
  return FIELD.test(node.parent.parent.name.name) && /^(value|checked|onchange|oncommit)$/.test(attribute);
}

export const strayState = {
  meta: {
    schema: [{ type: 'object', properties: { fields: { type: 'boolean' } } }],
    messages: {
      module: 'This outlives the session, and is not saved with it. Declare it with remembered().',
      field: 'What the user enters here would be lost. Declare it with remembered().',
    },
  },
  create: (context) => ({
    VariableDeclarator(node) {
      const holdsState = node.init !== null && isState(node.init);
      if (isModuleLevel(node.parent)) {
        const hidesState = context.options[0]?.fields && isStatefulInstance(node, context.sourceCode);
        if (holdsState || hidesState || node.parent.kind === 'let')
          context.report({ node, messageId: 'module' });
        return;
      }
      if (!holdsState || node.init.callee.name === 'Action' || !context.options[0]?.fields) return;
      const uses = context.sourceCode.getDeclaredVariables(node).flatMap(({ references }) => references);
      if (uses.some(({ identifier }) => isInField(identifier))) context.report({ node, messageId: 'field' });
    },
  }),
};
