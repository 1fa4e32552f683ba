import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A folder of src/ may import only from folders after it, which also rules out cycles between them.
const LAYERS = [
  'cli',
  'sandbox',
  'operations',
  'execution',
  'plans',
  'payments',
  'iso20022',
  'ledger',
  'rates',
  'webhooks',
  'events',
  'idempotency',
  'auth',
  'jobs',
  'database',
  'observability',
  'xml',
  'money',
  'http',
  'config',
];

const importDirection = LAYERS.slice(1).map((layer, index) => ({
  files: [`src/${layer}/**/*.ts`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        paths: [{ name: '@nestjs/common', importNames: ['forwardRef'] }],
        patterns: [
          {
            regex: `^(\\.\\./)+(${LAYERS.slice(0, index + 1).join('|')})/`,
            message: `${layer}/ may import only from the folders after it in LAYERS.`,
          },
        ],
      },
    ],
  },
}));

export default tseslint.config(
  { ignores: ['**/dist/', '.data/', '.postgres/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts', 'migrations/*.ts', 'ormconfig.ts'],
    ignores: ['**/*.spec.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      eqeqeq: 'error',
    },
  },
  importDirection,
);
