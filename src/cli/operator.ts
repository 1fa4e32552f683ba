import { type Author, commandLineActor } from '../history/actor.js';
import { findTenantId } from '../identity/tenants.js';
import { OperatorError } from '../platform/config/operator-error.js';
import type { Queryable } from '../platform/database/statement.js';

/** Whoever runs the command, at work in the tenant that it names. */
export async function operatorIn(
  db: Queryable,
  tenantName: string,
): Promise<Author & { tenantName: string }> {
  const tenantId = await findTenantId(db, tenantName);
  if (tenantId) return { tenantId, tenantName, actor: commandLineActor() };
  throw new OperatorError(
    `There is no tenant "${tenantName}". "currencicombo keys create --tenant ${tenantName}" makes it.`,
  );
}
