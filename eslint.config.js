import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { noVoidOperand, PLAIN_RULES } from './scripts/plain-rules.js';

export default defineConfig(
  { ignores: ['dist', 'portable', 'native/build', '.*/'] },
  js.configs.recommended,
  { files: ['**/*.ts'], extends: [typescript.configs.recommended] },
  { rules: PLAIN_RULES },
  { files: ['*.{js,cjs}', 'scripts/**', 'tests/**'], languageOptions: { globals: globals.node } },
  { files: ['tests/browser/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['{labs,native,server,web}/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    plugins: { lanelab: { rules: { 'no-void-operand': noVoidOperand } } },
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-non-null-assertion': 'error',
      eqeqeq: 'error',
      'lanelab/no-void-operand': 'error',
    },
  },
);
