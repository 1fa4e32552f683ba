import { ApiProperty } from '@nestjs/swagger';
import { lockByName } from '../platform/database/named-lock.js';
import { type Queryable, prepared, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { TEXT_MAP, TIME } from '../platform/http/operation.js';
import { RATE_SOURCES, RateTable } from './rate-table.entity.js';

export class Rates {
  @ApiProperty() base!: string;
  @ApiProperty(TEXT_MAP) rates!: Record<string, string>;
  @ApiProperty(TIME) asOf!: Date;
  @ApiProperty() spreadBps!: number;

  @ApiProperty({
    type: String,
    enum: RATE_SOURCES,
    description: "`sample` marks the sandbox's made-up rates, which never go stale.",
  })
  source!: RateTable['source'];
}

const NEWEST = prepared<Rates>(`
  SELECT base, rates, as_of AS "asOf", spread_bps AS "spreadBps", source
  FROM rate_tables WHERE tenant_id = $1 ORDER BY id DESC LIMIT 1`);

const INSERT = statement(`
  INSERT INTO rate_tables (tenant_id, base, rates, spread_bps, as_of, source) VALUES ($1, $2, $3, $4, $5, $6)`);

export async function currentRates(db: Queryable, tenantId: string): Promise<Rates | undefined> {
  const [rates] = await db.query(NEWEST, [tenantId]);
  return rates;
}

/** The current rates, which nobody else can replace until the transaction ends. */
export function lockRates(tx: Transaction, tenantId: string): Promise<Rates | undefined> {
  lockByName(tx, `rates of ${tenantId}`);
  return currentRates(tx, tenantId);
}

export async function replaceRates(tx: Transaction, tenantId: string, rates: Rates): Promise<void> {
  const { base, spreadBps, asOf, source } = rates;
  await tx.query(INSERT, [tenantId, base, JSON.stringify(rates.rates), spreadBps, asOf, source]);
}
