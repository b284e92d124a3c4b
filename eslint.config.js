import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

export default defineConfig(
  { ignores: ['**/built/', '.tools/', 'extension/dist/'] },
  js.configs.recommended,
  {
    files: ['**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    // Each script ends in one constant that Go calls into.
    rules: { '@typescript-eslint/no-unused-vars': ['error', { varsIgnorePattern: 'Api$' }] },
  },
);
