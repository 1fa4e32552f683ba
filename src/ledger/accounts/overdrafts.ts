import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';

const SET = statement(`
  UPDATE accounts SET overdrafts = nullif(jsonb_strip_nulls(coalesce(overdrafts, '{}') || jsonb_build_object($3::text, $4::text)), '{}')
  WHERE tenant_id = $1 AND name = $2`);

/** It locks the account, so each plan is checked against the overdraft that stands when it commits. Null removes it. */
export function setOverdraft(
  tx: Transaction,
  tenantId: string,
  account: string,
  asset: string,
  units: string | null,
): void {
  tx.send(SET, [tenantId, account, asset, units]);
}
