import { Column, Entity, PrimaryColumn } from 'typeorm';
import { primaryKey } from '../../platform/database/columns.js';
import type { Cause } from './booking.js';

const CONSTRAINT = 'bookings_once_per_cause';
const KeyColumn = primaryKey(CONSTRAINT);

/** The entries that one cause made. Keyed by that cause, so the database refuses to book it twice. */
@Entity('bookings')
export class Booking {
  @KeyColumn('uuid') tenantId!: string;
  @KeyColumn('text') cause!: Cause['type'];

  @PrimaryColumn('text', { collation: 'C', primaryKeyConstraintName: CONSTRAINT })
  causeId!: string;

  @PrimaryColumn('numeric', { precision: 60, scale: 0, primaryKeyConstraintName: CONSTRAINT })
  part!: string;

  @Column('uuid') id!: string;
}
