import type { Fault } from '../platform/errors/refusal.js';
import { NeedsOneOf } from '../platform/validation/alternatives.js';
import { type Dto, Field } from '../platform/validation/field.js';
import { nested } from '../platform/validation/read-dto.js';
import { oneOf } from '../platform/validation/rules.js';
import {
  accountNumber,
  bankText,
  bic,
  country,
  iban,
  routingNumber,
  sortCode,
} from './bank-field-rules.js';
import { ACCOUNT_TYPES, type AccountType, type Party, partsOfBritishIban } from './party.js';
import { TEXT_ROOM } from './sepa-text.js';

const DROPPED_ZERO = 'a spreadsheet may have dropped a zero at its start';
const MAX_US_NUMBER_LENGTH = 17;

export class AddressDto implements Dto {
  @Field(bankText(TEXT_ROOM.street), { optional: true }) street?: string;
  @Field(bankText(TEXT_ROOM.postCode), { optional: true }) postCode?: string;
  @Field(bankText(TEXT_ROOM.town), { example: 'Berlin' }) town!: string;
  @Field(bankText(TEXT_ROOM.state), { optional: true, description: 'A state or a province.' })
  state?: string;
  @Field(country, { example: 'DE' }) country!: string;

  faultsBetweenFields(): Fault[] {
    if (this.country !== 'DE' || typeof this.postCode !== 'string' || /^\d{5}$/.test(this.postCode))
      return [];
    return [{ path: 'postCode', message: `must have 5 digits in Germany; ${DROPPED_ZERO}` }];
  }
}

@NeedsOneOf(
  ['IBAN'],
  ['accountNumber', 'BIC'],
  ['accountNumber', 'sortCode'],
  ['accountNumber', 'routingNumber'],
)
export class AccountHolder implements Dto {
  @Field(bankText(TEXT_ROOM.name), { example: 'Example GmbH' }) name!: string;
  @Field(iban, { optional: true, example: 'DE89370400440532013000' }) IBAN?: string;
  @Field(accountNumber, { optional: true }) accountNumber?: string;
  @Field(bic, { optional: true }) BIC?: string;

  faultsBetweenFields(): Fault[] {
    return this.IBAN === undefined ? faultsWithoutIban(this) : faultsBesideIban(this);
  }
}

/** A named account: an IBAN, or else a number with its bank's BIC, sort code or routing number. */
export class PartyDto extends AccountHolder {
  @Field(sortCode, { optional: true, description: 'Of a bank in the United Kingdom.' })
  sortCode?: string;
  @Field(routingNumber, { optional: true, description: 'Of a bank in the United States.' })
  routingNumber?: string;
  @Field(nested(AddressDto), { optional: true }) address?: AddressDto;
}

export class BeneficiaryDto extends PartyDto {
  @Field(oneOf(ACCOUNT_TYPES), {
    optional: true,
    description: 'Beside a `routingNumber`. Banks assume `checking`.',
  })
  accountType?: AccountType;

  override faultsBetweenFields(): Fault[] {
    const faults = super.faultsBetweenFields();
    if (this.accountType === undefined || this.routingNumber !== undefined) return faults;
    return [
      ...faults,
      {
        path: 'accountType',
        message: 'is only for an account in the United States, with a routingNumber',
      },
    ];
  }
}

function faultsBesideIban(holder: Party): Fault[] {
  const message = 'must be left out when there is an IBAN';
  const faults: Fault[] = [];
  if (holder.accountNumber !== undefined) faults.push({ path: 'accountNumber', message });
  if (holder.routingNumber !== undefined) faults.push({ path: 'routingNumber', message });
  if (
    holder.sortCode !== undefined &&
    holder.sortCode !== partsOfBritishIban(holder.IBAN)?.sortCode
  ) {
    faults.push({ path: 'sortCode', message: `${message}, unless it is the one in that IBAN` });
  }
  return faults;
}

function faultsWithoutIban(holder: Party): Fault[] {
  if (holder.accountNumber === undefined) {
    const message =
      'is required, unless there is an accountNumber and a BIC, sortCode or routingNumber';
    return [{ path: 'IBAN', message }];
  }
  if (holder.sortCode !== undefined && holder.routingNumber !== undefined) {
    return [{ path: 'routingNumber', message: 'must be left out when there is a sortCode' }];
  }
  if (holder.sortCode !== undefined && !/^\d{8}$/.test(String(holder.accountNumber)))
    return [
      { path: 'accountNumber', message: `must have 8 digits beside a sort code; ${DROPPED_ZERO}` },
    ];
  if (
    holder.routingNumber !== undefined &&
    String(holder.accountNumber).length > MAX_US_NUMBER_LENGTH
  )
    return [
      {
        path: 'accountNumber',
        message: `must have at most ${MAX_US_NUMBER_LENGTH} characters beside a routing number; a spreadsheet may have changed its zeros`,
      },
    ];
  if ((holder.BIC ?? holder.sortCode ?? holder.routingNumber) !== undefined) return [];
  const message =
    'is required with an accountNumber, unless there is a sortCode or a routingNumber';
  return [{ path: 'BIC', message }];
}
