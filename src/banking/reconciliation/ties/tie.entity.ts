import { Column, Entity, Index } from 'typeorm';
import type { EntryKind } from '../../../ledger/book/pockets.js';
import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import { UnitsColumn, primaryKey } from '../../../platform/database/columns.js';

/**
 * The line's ids or reference, or a person's `match`. The last two made the booking for the line: a
 * `book` by a person or a rule, and the `reversal` of a second debit, which is booked on both its lines.
 */
export const TIE_MAKERS = ['ids', 'match', 'book', 'reversal'] as const;

const KeyColumn = primaryKey('ties_pkey');

/**
 * An open item that a line explains. A booking's side is tied once, but for a return: one booking
 * can credit what the bank books on several lines, and the audit checks that the parts add up.
 */
@Entity('ties')
@Index('ties_once_per_booking', ['bookingId', 'account', 'asset'], {
  unique: true,
  where: "kind <> 'return'",
})
@Index('ties_of_payment', ['paymentId'], { where: 'payment_id IS NOT NULL' })
@Index('ties_by_rules', ['statementAccountId', 'amount'], { where: 'rule_id IS NOT NULL' })
export class Tie implements OpenItem {
  @KeyColumn('uuid') lineId!: string;
  @KeyColumn('uuid') bookingId!: string;
  @KeyColumn('text') account!: string;
  @Column('uuid') tenantId!: string;
  @Column('uuid') statementAccountId!: string;
  @Column('text') madeBy!: (typeof TIE_MAKERS)[number];
  /** The rule, or the expected item, that booked the line by itself. That is reversed if the line proves to be something else. */
  @Column('uuid', { nullable: true }) ruleId!: string | null;
  @Column('uuid', { nullable: true }) expectedId!: string | null;
  /** Its account in the general ledger, unless it is split into `parts`. */
  @Column('text', { nullable: true }) code!: string | null;
  @Column('json', { nullable: true }) parts!: { units: string; code: string }[] | null;
  @Column('text') asset!: string;
  @UnitsColumn() amount!: string;
  @Column('text') kind!: EntryKind;
  @Column('text') otherAccount!: string;
  @Column('uuid', { nullable: true }) planId!: string | null;
  @Column('uuid', { nullable: true }) paymentId!: string | null;
  @Column('text', { nullable: true }) reference!: string | null;
  @Column('timestamptz') createdAt!: Date;
}
