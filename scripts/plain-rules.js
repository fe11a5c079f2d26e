// ESLint rules against code that is squeezed to save lines.
import ts from 'typescript';

const MUTATORS = '/^(push|pop|shift|unshift|splice|set|add|delete|write)$/';
const SIDE_EFFECT = 'Write an "if", and the side effect as a statement.';

const SQUEEZES = [
  {
    selector: 'VariableDeclarator[id.type="ArrayPattern"] > ArrayExpression.init',
    message: 'Give each variable a declaration of its own.',
  },
  {
    selector: 'AssignmentExpression[left.type="ArrayPattern"] > ArrayExpression.right',
    message: 'Give each assignment a statement of its own.',
  },
  {
    selector: 'SpreadElement > :matches(ObjectExpression, ArrayExpression)',
    message: 'Write the fields or items in place, without spreading a literal.',
  },
  {
    selector:
      'AssignmentExpression:not(:matches(ExpressionStatement, ForStatement, ArrowFunctionExpression) > *)',
    message: 'Assign in a statement of its own, and then use the variable.',
  },
  {
    selector:
      'VariableDeclarator[id.type="ObjectPattern"] > LogicalExpression > ObjectExpression.right[properties.length=0]',
    message: 'Name the value, and read its fields with "?.", or return early if it is absent.',
  },
  { selector: ':matches(LogicalExpression, BinaryExpression) > UpdateExpression', message: SIDE_EFFECT },
  {
    selector: `:matches(LogicalExpression, BinaryExpression) > CallExpression[callee.property.name=${MUTATORS}]:not(LogicalExpression[operator="??"] > .left)`,
    message: SIDE_EFFECT,
  },
];

export const PLAIN_RULES = {
  'no-restricted-syntax': ['error', ...SQUEEZES],
  'no-nested-ternary': 'error',
  'no-sequences': ['error', { allowInParentheses: false }],
  'no-unused-expressions': 'error',
};

/** A call that gives nothing back is there for its side effect, which "a && call()" hides. It needs types. */
export const noVoidOperand = {
  meta: { type: 'suggestion', schema: [] },
  create(context) {
    const { parserServices } = context.sourceCode;
    return {
      'LogicalExpression > CallExpression'(node) {
        if (parserServices.getTypeAtLocation(node).flags & ts.TypeFlags.Void)
          context.report({ node, message: SIDE_EFFECT });
      },
    };
  },
};
