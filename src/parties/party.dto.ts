import type { Fault } from '../platform/errors/refusal.js';
import { type Dto, Field } from '../platform/validation/field.js';
import { nested } from '../platform/validation/read-dto.js';
import {
  accountNumber,
  bankText,
  bic,
  country,
  iban,
  routingNumber,
  sortCode,
} from './bank-field-rules.js';
import { type Party, partsOfBritishIban } from './party.js';
import { TEXT_ROOM } from './sepa-text.js';

export class AddressDto {
  @Field(bankText(TEXT_ROOM.street), { optional: true }) street?: string;
  @Field(bankText(TEXT_ROOM.postCode), { optional: true }) postCode?: string;
  @Field(bankText(TEXT_ROOM.town), { example: 'Berlin' }) town!: string;
  @Field(country, { example: 'DE' }) country!: string;
}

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
export class BeneficiaryDto extends AccountHolder {
  @Field(sortCode, { optional: true, description: 'Of a bank in the United Kingdom.' })
  sortCode?: string;
  @Field(routingNumber, { optional: true, description: 'Of a bank in the United States.' })
  routingNumber?: string;
  @Field(nested(AddressDto), { optional: true }) address?: AddressDto;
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
  if ((holder.BIC ?? holder.sortCode ?? holder.routingNumber) !== undefined) return [];
  const message =
    'is required with an accountNumber, unless there is a sortCode or a routingNumber';
  return [{ path: 'BIC', message }];
}
