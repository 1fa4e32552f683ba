import { type Actor, SYSTEM_ACTOR } from '../../history/actor.js';
import { ensureTenant } from '../../identity/tenants.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { createStartingAccounts } from './accounts.js';

/** Returns the tenant's id, having made the tenant and its starting accounts if it is new. */
export async function provisionTenant(
  tx: Transaction,
  name: string,
  actor: Actor = SYSTEM_ACTOR,
): Promise<string> {
  const { tenantId, isNew } = await ensureTenant(tx, name, actor);
  if (isNew) await createStartingAccounts(tx, tenantId);
  return tenantId;
}
