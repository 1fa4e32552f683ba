import { type Author, commandLineActor } from '../history/actor.js';
import { type Member, lockMember } from '../identity/people/members.js';
import { findTenantId } from '../identity/tenants.js';
import { OperatorError } from '../platform/config/operator-error.js';
import type { Queryable } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';

/** Whoever runs the command, at work in the tenant that it names. */
export async function operatorIn(
  db: Queryable,
  tenantName: string,
): Promise<Author & { tenantName: string }> {
  const tenantId = await findTenantId(db, tenantName);
  if (tenantId) return { tenantId, tenantName, actor: commandLineActor() };
  throw new OperatorError(
    `There is no tenant "${tenantName}". "currencicombo tenants create" makes one for people, and "currencicombo keys create --tenant ${tenantName}" one for a program.`,
  );
}

export async function lockNamed(
  tx: Transaction,
  { tenant, email }: { tenant: string; email: string },
): Promise<{ operator: Author; person: Member }> {
  const operator = await operatorIn(tx, tenant);
  const person = await lockMember(tx, email);
  if (person?.tenantId === operator.tenantId) return { operator, person };
  throw new OperatorError(
    `There is no person ${email} in "${tenant}". "currencicombo people add" adds one.`,
  );
}
