import { swissBankNumber } from '../../../../parties/iban.js';
import type { Party } from '../../../../parties/party.js';
import { TEXT_ROOM, toSepaText } from '../../../../parties/sepa-text.js';
import type { Scheme } from '../schemes.js';

export interface Debtor extends Party {
  /** The customer's id at its bank. */
  initiatorId?: string;
}

export function isNameShortened(name: string, { maxNameLength }: Scheme): boolean {
  return toSepaText(name, TEXT_ROOM.name).length > maxNameLength;
}

export function nameIn(scheme: Scheme, name: string): string {
  return toSepaText(name, TEXT_ROOM.name).slice(0, scheme.maxNameLength).trimEnd();
}

export function initiatingParty({ name, initiatorId }: Debtor, scheme: Scheme): object {
  return { Nm: nameIn(scheme, name), Id: initiatorId && { OrgId: { Othr: { Id: initiatorId } } } };
}

export function party({ name, address }: Party, scheme: Scheme): object {
  const PstlAdr = address && {
    StrtNm: address.street && toSepaText(address.street, TEXT_ROOM.street),
    PstCd: address.postCode && toSepaText(address.postCode, TEXT_ROOM.postCode),
    TwnNm: toSepaText(address.town, TEXT_ROOM.town),
    CtrySubDvsn: address.state && toSepaText(address.state, TEXT_ROOM.state),
    Ctry: address.country,
  };
  return { Nm: nameIn(scheme, name), PstlAdr };
}

export function account({ IBAN, accountNumber, accountType }: Party): object {
  return {
    Id: IBAN ? { IBAN } : { Othr: { Id: accountNumber } },
    Tp: accountType === 'savings' ? { Cd: 'SVGS' } : undefined,
  };
}

/** Left out where the IBAN alone names the bank. */
export function agent(
  holder: Party,
  scheme: Scheme,
  isNamedOnce: boolean = false,
): object | undefined {
  const ClrSysMmbId =
    scheme.writesClearingCodes && !(isNamedOnce && holder.BIC) ? clearingCode(holder) : undefined;
  return holder.BIC || ClrSysMmbId ? { FinInstnId: { BICFI: holder.BIC, ClrSysMmbId } } : undefined;
}

/** The debtor's bank must be there. Swiss banks refuse NOTPROVIDED, but their IBANs say who they are. */
export function debtorAgent(debtor: Party, scheme: Scheme): object {
  const swissBank = swissBankNumber(debtor.IBAN);
  const FinInstnId = swissBank
    ? { ClrSysMmbId: member('CHBCC', swissBank) }
    : { Othr: { Id: 'NOTPROVIDED' } };
  return agent(debtor, scheme) ?? { FinInstnId };
}

function clearingCode({ sortCode, routingNumber }: Party): object | undefined {
  if (sortCode) return member('GBDSC', sortCode);
  return routingNumber ? member('USABA', routingNumber) : undefined;
}

function member(system: string, id: string): object {
  return { ClrSysId: { Cd: system }, MmbId: id };
}
