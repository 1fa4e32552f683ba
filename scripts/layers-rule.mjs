// The ESLint rule that keeps imports pointing one way, which also rules out cycles between folders.
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

// A folder of src/ may import only from those after it. The longest match decides where a file is.
const LAYERS = [
  'cli',
  'sandbox',
  '',
  'audit',
  'history/listing',
  'identity/team',
  'notices',
  'waiting',
  'plans/listing',
  'approvals/approving',
  'execution',
  'warnings',
  'payment-lists',
  'approvals',
  'beneficiaries',
  'plans',
  'payments/actions',
  'cash',
  'journal',
  'banking',
  'banking/channels',
  'banking/inbox',
  'banking/reconciliation',
  'banking/matching',
  'banking/statements',
  'banking/files',
  'banking/accounts',
  'banking/formats',
  'payments',
  'parties',
  'ledger',
  'rates',
  'approvals/proposals',
  'approvals/policy',
  'money',
  'webhooks',
  'events',
  'idempotency',
  'identity',
  'history',
  'rights',
  'platform',
  'platform/operations',
  'platform/jobs',
  'platform/writes',
  'platform/hold',
  'platform/database',
  'platform/observability',
  'platform/threads',
  'platform/zip',
  'platform/xml',
  'platform/http',
  'platform/validation',
  'platform/errors',
  'platform/config',
];

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));

function layerOf(file) {
  const path = relative(SOURCE, file).replaceAll(sep, '/');
  if (!path.includes('/')) return file.endsWith('main.ts') ? 'cli' : '';
  return LAYERS.filter((layer) => path.startsWith(`${layer}/`)).sort(
    (a, b) => b.length - a.length,
  )[0];
}

export const layers = {
  create(context) {
    const own = layerOf(context.filename);
    function check({ source }) {
      if (!source?.value?.startsWith('.')) return;
      const other = layerOf(join(dirname(context.filename), source.value));
      if (LAYERS.indexOf(other) >= LAYERS.indexOf(own)) return;
      const message = `src/${own} may import only from the folders after it in LAYERS, and src/${other} is not one.`;
      context.report({ node: source, message });
    }
    return {
      Program(node) {
        if (own === undefined) context.report({ node, message: 'Add this folder to LAYERS.' });
      },
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};
