import type { DataSource } from 'typeorm';
import { RECONCILIATION_INVARIANTS } from '../banking/reconciliation/invariants.js';
import { EXECUTION_INVARIANTS } from '../execution/invariants.js';
import { Tenant } from '../identity/tenant.entity.js';
import { LEDGER_INVARIANTS, type Violation } from '../ledger/invariants.js';
import { formatUnits } from '../money/amounts.js';
import { findAsset } from '../money/assets.js';
import { PAYMENT_INVARIANTS } from '../payments/invariants.js';
import { gatherMissingStatistics } from '../platform/database/statistics.js';

const INVARIANTS = [
  ...LEDGER_INVARIANTS,
  ...EXECUTION_INVARIANTS,
  ...PAYMENT_INVARIANTS,
  ...RECONCILIATION_INVARIANTS,
];
const MAX_SHOWN_PER_RULE = 100;

export interface Finding {
  rule: string;
  /** Empty if the rule holds. */
  differences: string[];
}

/** Checks every tenant's books in one snapshot, so it may run beside live traffic. */
export async function audit(dataSource: DataSource): Promise<Finding[]> {
  await gatherMissingStatistics(dataSource);
  return dataSource.transaction('REPEATABLE READ', async (manager) => {
    const names = new Map((await manager.find(Tenant)).map(({ id, name }) => [id, name]));
    const findings: Finding[] = [];
    for (const { rule, sql } of INVARIANTS) {
      const violations = await manager.query<Violation[]>(`${sql} LIMIT ${MAX_SHOWN_PER_RULE}`);
      const differences = violations.map((violation) => describe(violation, names));
      findings.push({ rule, differences });
    }
    return findings;
  });
}

function describe(violation: Violation, tenantNames: Map<string, string>): string {
  const { tenantId, subject, asset, expected, found } = violation;
  const known = findAsset(asset)?.code;
  const show = (value: string): string => (known ? `${known} ${formatUnits(value, known)}` : value);
  const tenant = tenantNames.get(tenantId) ?? tenantId;
  return `tenant ${tenant}, ${JSON.stringify(subject)}: expected ${show(expected)}, found ${show(found)}`;
}
