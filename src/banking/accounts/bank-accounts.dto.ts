import { accountName } from '../../ledger/accounts/account-name.js';
import { anyAmount, assetCode, payableCurrency } from '../../money/money-rules.js';
import {
  accountNumber,
  bankText,
  bic,
  iban,
  initiatorId,
  routingNumber,
  sortCode,
} from '../../parties/bank-field-rules.js';
import { isQrIban } from '../../parties/iban.js';
import { AccountHolder, AddressDto, PartyDto } from '../../parties/party.dto.js';
import { TEXT_ROOM } from '../../parties/sepa-text.js';
import { timeZoneNamed } from '../../platform/days.js';
import type { Fault } from '../../platform/errors/refusal.js';
import { VersionField } from '../../platform/http/version.js';
import { Field, type Rule } from '../../platform/validation/field.js';
import { nested } from '../../platform/validation/read-dto.js';
import { itemsOf, lowerCased, oneOf, stringRule, text } from '../../platform/validation/rules.js';
import { CALENDARS, type Calendar } from './working-days.js';

const MAX_LISTED_ACCOUNTS = 1000;
const INITIATOR = "The customer's id at its bank, written as the initiating party's.";
const ACCOUNTS = 'The ledger accounts that keep this currency here.';
const FIXED = { optional: true, description: 'Cannot be changed.' } as const;

const CLEARABLE = ['BIC', 'address', 'initiatorId', 'label', 'overdraft'] as const;
type Clearable = (typeof CLEARABLE)[number];

const TIME_ZONE = {
  optional: true,
  description: 'Where "today" is. UTC at first.',
  example: 'Europe/Berlin',
} as const;
const CALENDAR = {
  optional: true,
  description: 'Its working days. At first, those of its currency.',
} as const;

const label = text(140);
const calendar: Rule = {
  ...oneOf(CALENDARS),
  tidy: (value) =>
    CALENDARS.find((name) => typeof value === 'string' && lowerCased(name) === lowerCased(value)) ??
    value,
};
const timeZone = stringRule(
  (name) => timeZoneNamed(name.trim()) ?? name,
  (name) =>
    timeZoneNamed(name) ? undefined : 'must be the IANA name of a time zone, such as Europe/Berlin',
);

const clearableFields: Rule = {
  faultIn: (value) =>
    Array.isArray(value) && value.every((name) => CLEARABLE.some((field) => field === name))
      ? undefined
      : `must be a list of some of ${CLEARABLE.join(', ')}`,
  schema: { type: 'array', items: { type: 'string', enum: [...CLEARABLE] } },
};

const accountNames = itemsOf(accountName, 'account names', 0, MAX_LISTED_ACCOUNTS);

export class OwnBankAccountDto extends PartyDto {
  @Field(payableCurrency) asset!: string;
  @Field(initiatorId, { optional: true, description: INITIATOR }) initiatorId?: string;
  @Field(label, { optional: true }) label?: string;
  @Field(timeZone, TIME_ZONE) timeZone?: string;
  @Field(calendar, CALENDAR) calendar?: Calendar;

  override faultsBetweenFields(): Fault[] {
    const faults = super.faultsBetweenFields();
    if (typeof this.IBAN !== 'string' || !isQrIban(this.IBAN)) return faults;
    const message = "is a QR-IBAN, which only receives; give the account's ordinary IBAN";
    return [...faults, { path: 'IBAN', message }];
  }
}

export class CreateBankAccountDto extends OwnBankAccountDto {
  @Field(accountNames, { description: ACCOUNTS }) accounts!: string[];
}

/** The fields that cannot change are taken too, so that a change to one is refused with its reason. */
export class ChangeBankAccountDto {
  @Field(bankText(TEXT_ROOM.name), { optional: true }) name?: string;
  @Field(bic, { optional: true, description: 'Cannot be changed beside an `accountNumber`.' })
  BIC?: string;
  @Field(nested(AddressDto), { optional: true }) address?: AddressDto;
  @Field(initiatorId, { optional: true, description: INITIATOR }) initiatorId?: string;
  @Field(label, { optional: true }) label?: string;
  @Field(timeZone, TIME_ZONE) timeZone?: string;
  @Field(calendar, CALENDAR) calendar?: Calendar;
  @Field(accountNames, { optional: true, description: `${ACCOUNTS} Replaces the list.` })
  accounts?: string[];
  @Field(anyAmount, {
    optional: true,
    description: 'How far below zero its one ledger account may spend.',
  })
  overdraft?: string;

  @Field(clearableFields, {
    optional: true,
    description: 'The fields to remove. One that is `null` or empty stays as it is.',
  })
  clear?: Clearable[];
  @VersionField('the bank account') version?: string;

  @Field(assetCode, FIXED) asset?: string;
  @Field(iban, FIXED) IBAN?: string;
  @Field(accountNumber, FIXED) accountNumber?: string;
  @Field(sortCode, FIXED) sortCode?: string;
  @Field(routingNumber, FIXED) routingNumber?: string;
}

/** A currency's default bank account, as `PUT` names it. */
export class BankAccountDto extends AccountHolder {
  override faultsBetweenFields(): Fault[] {
    const faults = super.faultsBetweenFields().filter(({ path }) => path !== 'BIC');
    return this.BIC === undefined ? [...faults, { path: 'BIC', message: 'is required' }] : faults;
  }
}
