import { Entity } from 'typeorm';
import { primaryKey } from '../../platform/database/columns.js';

const KeyColumn = primaryKey('duplicate_keys_pkey');

/** What a later step would share with a payment that it repeats. A row only points at a payment to compare. */
@Entity('duplicate_keys')
export class DuplicateKey {
  @KeyColumn('uuid') key!: string;
  /** An execution date that the payment has or had. */
  @KeyColumn('date') day!: string;
  @KeyColumn('uuid') paymentId!: string;
}
