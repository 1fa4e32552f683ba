import { plan, transfer } from '../support/requests.ts';

/** Who may call a route: these roles, and keys with any of these scopes. */
const may = (roles, scopes) => ({ roles: roles.split(' '), scopes: scopes.split(' ') });

const READ = may('viewer preparer approver accountant admin payroll', 'read');
const PREPARE = may('preparer', 'plans');
const REVIEW = may('preparer approver', 'plans');
const RELEASE = may('approver admin', 'release admin');
const BANK = may('accountant', 'bank');
const RECONCILE = may('accountant admin', 'reconcile admin');
const ADMIN = may('admin', 'admin');
const PEOPLE = may('admin', '');
export const PUBLIC = {};

/** It is closed to a person who is limited to some accounts. */
const ofAll = (row) => ({ ...row, isOfAll: true });
/** On a payroll, it is closed to a person who may not see who is paid. */
const withPayees = (row) => ({ ...row, needsPayees: true });

const FUNDING = { asset: 'EUR', amount: '1', reference: 'access' };

/**
 * Every route of the service. `body` and `query` get as far as looking for the route's object, and
 * `namesNoObject` marks a path whose parameter is not the id of one.
 */
export const ROUTES = {
  'GET /health': PUBLIC,
  'GET /ready': PUBLIC,
  'GET /metrics': PUBLIC,
  'GET /auth/methods': PUBLIC,
  'POST /auth/email': PUBLIC,
  'POST /auth/link': PUBLIC,
  'POST /auth/sign-out': PUBLIC,
  'GET /auth/oidc': PUBLIC,
  'GET /auth/oidc/callback': PUBLIC,

  'GET /api/me': READ,
  'GET /api/history': READ,
  'GET /api/idempotency-keys/{key}': { ...READ, namesNoObject: true },

  'POST /api/plans': PREPARE,
  'POST /api/plans/import': PREPARE,
  'GET /api/plans': READ,
  'GET /api/plans/{planId}': READ,
  'POST /api/plans/{planId}/simulate': REVIEW,
  'POST /api/plans/{planId}/approve': { ...may('approver', ''), body: { planHash: '0x00' } },
  'GET /api/plans/{planId}/approvals': READ,
  'POST /api/plans/{planId}/execute': may('approver', 'execute'),
  'POST /api/plans/{planId}/abort': withPayees(REVIEW),
  'POST /api/plans/{planId}/replace': withPayees({ ...PREPARE, body: plan([transfer('1')]) }),
  'GET /api/plans/{planId}/payees': withPayees(READ),
  'POST /api/plans/{planId}/payees': withPayees(PREPARE),
  'GET /api/waiting': READ,
  'GET /api/plans/{planId}/status': READ,
  'GET /api/plans/{planId}/status/stream': READ,

  'GET /api/people': ofAll(READ),
  'GET /api/people/{personId}': ofAll(READ),
  'POST /api/people': ofAll(PEOPLE),
  'PATCH /api/people/{personId}': ofAll({ ...PEOPLE, body: { groups: ['audit'] } }),
  'DELETE /api/people/{personId}': ofAll(PEOPLE),
  'GET /api/policy': READ,
  'PUT /api/policy': ofAll(PEOPLE),
  'GET /api/policy/approvers': ofAll(READ),
  'POST /api/policy/simulate': ofAll(READ),
  'GET /api/proposals': READ,
  'GET /api/proposals/{proposalId}': READ,
  'POST /api/proposals/{proposalId}/approve': may('approver', ''),
  'POST /api/proposals/{proposalId}/reject': {
    ...may('approver accountant admin', 'reconcile admin'),
    body: { reason: 'n' },
  },
  'POST /api/beneficiaries': PREPARE,
  'GET /api/beneficiaries': READ,
  'GET /api/beneficiaries/{beneficiaryId}': READ,
  'POST /api/beneficiaries/{beneficiaryId}/verify': { ...may('approver', ''), body: { note: 'n' } },
  'POST /api/beneficiaries/{beneficiaryId}/block': { ...REVIEW, body: { note: 'n' } },
  'DELETE /api/beneficiaries/{beneficiaryId}': REVIEW,

  'GET /api/payments': READ,
  'GET /api/payments/{paymentId}': READ,
  'GET /api/payments/{paymentId}/outcomes': READ,
  'GET /api/payments/{paymentId}/replacements': READ,
  'POST /api/payments/{paymentId}/cancel': withPayees(REVIEW),
  'POST /api/payments/{paymentId}/resolve': {
    ...RECONCILE,
    body: { status: 'settled', note: 'n' },
  },

  'POST /api/companies': ofAll(ADMIN),
  'POST /api/bank-accounts': ofAll(ADMIN),
  'GET /api/bank-accounts': READ,
  'GET /api/bank-accounts/{bankAccountId}': READ,
  'PATCH /api/bank-accounts/{bankAccountId}': ofAll({ ...ADMIN, body: { label: 'Payroll' } }),
  'PUT /api/bank/accounts/{asset}': ofAll({ ...ADMIN, namesNoObject: true }),
  'GET /api/bank/accounts': READ,
  'GET /api/bank/files': READ,
  'GET /api/bank/files/{fileId}': withPayees(RELEASE),
  'POST /api/bank/files/{fileId}/release': withPayees(RELEASE),
  'POST /api/bank/messages': BANK,
  'GET /api/bank/unmatched': ofAll(READ),
  'POST /api/bank/unmatched/{id}/match': ofAll({
    ...RECONCILE,
    body: ({ paymentId }) => ({ paymentId }),
  }),
  'POST /api/bank/unmatched/{id}/unmatch': ofAll(RECONCILE),
  'POST /api/bank/unmatched/{id}/dismiss': ofAll({ ...RECONCILE, body: { note: 'n' } }),
  'POST /api/bank/unmatched/{id}/reopen': ofAll(RECONCILE),

  'POST /api/bank/archives': BANK,
  'GET /api/bank/connections': ofAll(READ),
  'GET /api/bank/statements': READ,
  'POST /api/bank/statements/{statementId}/assign': {
    ...RECONCILE,
    body: ({ bankAccountId }) => ({ bankAccountId }),
  },
  'GET /api/bank/lines': READ,
  'GET /api/bank/lines/{lineId}': READ,
  'POST /api/bank/lines/{lineId}/book': { ...RECONCILE, body: { account: 'main' } },
  'POST /api/bank/lines/{lineId}/match': {
    ...RECONCILE,
    body: ({ paymentId }) => ({ paymentIds: [paymentId] }),
  },
  'POST /api/bank/lines/{lineId}/dismiss': { ...RECONCILE, body: { note: 'n' } },
  'POST /api/bank/lines/{lineId}/reopen': RECONCILE,
  'POST /api/bank/rules': RECONCILE,
  'GET /api/bank/rules': READ,
  'GET /api/bank/rules/{ruleId}': READ,
  'DELETE /api/bank/rules/{ruleId}': RECONCILE,
  'GET /api/bank-accounts/{bankAccountId}/reconciliation': READ,
  'GET /api/bank-accounts/{bankAccountId}/outstanding': READ,
  'POST /api/bank/lines/{lineId}/code': { ...RECONCILE, body: { code: '4400' } },
  'GET /api/bank-accounts/{bankAccountId}/journal': READ,
  'GET /api/bank-accounts/{bankAccountId}/closing': { ...READ, query: 'through=2026-03-02' },
  'POST /api/bank-accounts/{bankAccountId}/close': {
    ...RECONCILE,
    body: { through: '2026-03-02' },
  },
  'POST /api/bank-accounts/{bankAccountId}/reopen-period': { ...RECONCILE, body: { note: 'n' } },
  'GET /api/cash': { ...READ, query: 'currency=EUR&from=2026-03-01&to=2026-03-05' },
  'GET /api/cash/flows': { ...READ, query: 'date=2026-03-02' },
  'POST /api/expected': RECONCILE,
  'POST /api/expected/batch': RECONCILE,
  'GET /api/expected': READ,
  'GET /api/expected/{expectedId}': READ,
  'DELETE /api/expected/{expectedId}': RECONCILE,

  'POST /api/accounts': ofAll(ADMIN),
  'GET /api/accounts': READ,
  'GET /api/accounts/{name}': READ,
  'POST /api/accounts/{name}/deposits': { ...ADMIN, body: FUNDING },
  'POST /api/accounts/{name}/withdrawals': { ...ADMIN, body: FUNDING },
  'GET /api/accounts/{name}/entries': READ,
  'GET /api/assets': READ,
  'GET /api/trial-balance': ofAll(READ),
  'PUT /api/rates': ofAll(ADMIN),
  'GET /api/rates': READ,
  'GET /api/rates/quote': READ,

  'GET /api/events': ofAll(READ),
  'POST /api/webhooks': ofAll(ADMIN),
  'GET /api/webhooks': ofAll(READ),
  'GET /api/webhooks/{webhookId}': ofAll(READ),
  'GET /api/webhooks/{webhookId}/deliveries': ofAll(READ),
  'POST /api/webhooks/{webhookId}/rotate': ofAll(ADMIN),
  'POST /api/webhooks/{webhookId}/deliveries/{eventId}/resend': ofAll(ADMIN),
  'DELETE /api/webhooks/{webhookId}': ofAll(ADMIN),
};
