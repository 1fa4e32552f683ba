import { Column, Entity } from 'typeorm';
import { primaryKey } from '../platform/database/columns.js';

const KeyColumn = primaryKey('deals_pkey');

/** A deal with a bank that a plan has booked. Its key is what keeps any other plan from booking it again. */
@Entity('deals')
export class Deal {
  @KeyColumn('uuid') tenantId!: string;
  /** From `dealOf`. */
  @KeyColumn('text') reference!: string;
  @Column('uuid') planId!: string;
  @Column('uuid') bookingId!: string;
  @Column('text') account!: string;
  /** What it sold and bought. */
  @Column('text', { array: true }) assets!: string[];
  /** Its plan's date, on which the bank is expected to book it. */
  @Column('date') day!: string;
}
