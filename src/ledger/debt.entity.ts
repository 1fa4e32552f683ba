import { Check, Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { UnitsColumn } from '../database/columns.js';
import { Account } from './account.entity.js';

const KEY = { primaryKeyConstraintName: 'debts_pkey' };

/** A borrower's `owed` balance, broken down by lender. */
@Entity('debts')
@ForeignKey(() => Account, ['tenantId', 'borrower'], ['tenantId', 'name'], {
  name: 'debts_borrower',
})
@ForeignKey(() => Account, ['tenantId', 'lender'], ['tenantId', 'name'], { name: 'debts_lender' })
@Check('debts_not_negative', 'amount >= 0')
export class Debt {
  @PrimaryColumn('uuid', KEY) tenantId!: string;
  @PrimaryColumn('text', KEY) borrower!: string;
  @PrimaryColumn('text', KEY) lender!: string;
  @PrimaryColumn('text', KEY) asset!: string;
  @UnitsColumn() amount!: string;
}
