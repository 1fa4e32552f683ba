import type { ExecutionContext } from '@nestjs/common';
import { type Queryable, type Statement, statement } from '../platform/database/statement.js';
import { Refusal } from '../platform/errors/refusal.js';
import { requestOf } from '../platform/http/parameters.js';
import { isUuid, lowerCased } from '../platform/validation/rules.js';
import { WHEREABOUTS_OF, showsPayees } from './rights-in-sql.js';
import { type Rights, beyondAccounts, requireReach } from './rights.js';

const withinAccounts = new WeakSet<object>();
const needingPayees = new WeakSet<object>();

/**
 * Opens a route, or a controller's, to people who are limited to some accounts. Any other is closed to them.
 * The thing that its path names is checked for it. Its lists, and what its body names, are its own affair.
 */
export function WithinAccounts(): MethodDecorator & ClassDecorator {
  return (controller: object, _method?: unknown, descriptor?: PropertyDescriptor) =>
    void withinAccounts.add((descriptor?.value ?? controller) as object);
}

/** On a payroll, the route is only for those who see who is paid. */
export function NeedsPayees(): MethodDecorator {
  return (_controller, _method, { value }) => void needingPayees.add(value as object);
}

type Found = { within: string | null; showsPayees: boolean };
const find = (kind: keyof typeof WHEREABOUTS_OF): Statement<Found> =>
  statement(
    `SELECT within, ${showsPayees('"planId"', '$3')} AS "showsPayees" FROM (${WHEREABOUTS_OF[kind]('$2')}) AS found`,
  );

const BY_PARAMETER: Record<string, [what: string, Statement<Found>] | undefined> = {
  planId: ['plan', find('plan')],
  paymentId: ['payment', find('payment')],
  fileId: ['bank file', find('file')],
  lineId: ['line', find('line')],
  statementId: ['statement', find('statement')],
  ruleId: ['rule', find('rule')],
  expectedId: ['expected item', find('expected')],
  proposalId: ['proposal', find('proposal')],
  bankAccountId: ['bank account', find('bankAccount')],
};

/** It runs before any replay, so a right that has been taken away gives no earlier answer back. */
export async function requireRouteRights(
  db: Queryable,
  rights: Rights,
  context: ExecutionContext,
): Promise<void> {
  const [handler, isLimited] = [context.getHandler(), rights.accounts !== null];
  if (isLimited && !withinAccounts.has(handler) && !withinAccounts.has(context.getClass()))
    throw beyondAccounts('do this, which concerns them all');
  const needsPayees = needingPayees.has(handler);
  if (!isLimited && !needsPayees) return;

  for (const [name, given] of Object.entries(requestOf(context).params as Record<string, string>)) {
    const [[what, sql] = [], id] = [BY_PARAMETER[name], lowerCased(given)];
    const [found] =
      sql && isUuid(id) ? await db.query(sql, [rights.tenantId, id, rights.payrollsOf]) : [];
    if (!found || !what) continue;
    requireReach(rights, found.within, what);
    if (needsPayees && !found.showsPayees)
      throw new Refusal(
        'forbidden',
        'This is a payroll, so it needs its maker, an approver, or the role "payroll".',
      );
  }
}
