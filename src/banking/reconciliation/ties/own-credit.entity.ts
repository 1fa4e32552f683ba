import { Column, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import { BankLine } from '../../statements/lines/bank-line.entity.js';

/** A line that credits a payment between two of the tenant's own bank accounts, on the one that is paid. */
@Entity('own_credits')
@Index('own_credits_of_payment', ['paymentId'])
export class OwnCredit {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'own_credits_pkey' })
  @ForeignKey(() => BankLine, { name: 'own_credits_line', onDelete: 'CASCADE' })
  lineId!: string;
  @Column('uuid') paymentId!: string;
}
