import { Column, Entity } from 'typeorm';
import { primaryKey } from '../../../platform/database/columns.js';

const KeyColumn = primaryKey('party_codes_pkey');

/** The code that a person last gave to a line of this party. */
@Entity('party_codes')
export class PartyCode {
  @KeyColumn('uuid') bankAccountId!: string;
  @KeyColumn('uuid') partyKey!: string;
  @Column('text') code!: string;
}
