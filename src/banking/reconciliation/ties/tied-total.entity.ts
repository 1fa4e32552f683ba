import { Entity } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../../platform/database/columns.js';

const KeyColumn = primaryKey('tied_totals_pkey');

/** What one account's lines explain in one ledger account, so that the report need not read every tie. */
@Entity('tied_totals')
export class TiedTotal {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('uuid') statementAccountId!: string;
  @KeyColumn('text') account!: string;
  @UnitsColumn() amount!: string;
}
