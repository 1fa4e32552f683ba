import { Check, Entity, ForeignKey } from 'typeorm';
import { UnitsColumn, primaryKey } from '../../platform/database/columns.js';
import { Account } from '../accounts/account.entity.js';

const KeyColumn = primaryKey('debts_pkey');

/** A borrower's `owed` balance, broken down by lender. */
@Entity('debts')
@ForeignKey(() => Account, ['tenantId', 'borrower'], ['tenantId', 'name'], {
  name: 'debts_borrower',
})
@ForeignKey(() => Account, ['tenantId', 'lender'], ['tenantId', 'name'], { name: 'debts_lender' })
@Check('debts_not_negative', 'amount >= 0')
export class Debt {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('text') borrower!: string;
  @KeyColumn('text') lender!: string;
  @KeyColumn('text') asset!: string;
  @UnitsColumn() amount!: string;
}
