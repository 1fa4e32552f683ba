import { looksLikeIban } from '../../parties/iban.js';
import { idOf } from '../../banking/formats/bank-text.js';
import { isRoutingNumber } from '../../parties/check-digits.js';
import type { AccountType, Address, Party } from '../../parties/party.js';
import type { Instruction, Priority } from '../../payments/instruction.js';
import { OrderElement } from './order-element.js';
import type { OrderedPayment } from './read-order.js';

const OF_TRANSFER = [
  'PmtId',
  'PmtTpInf',
  'Amt',
  'ChrgBr',
  'ChqInstr',
  'CdtrAgt',
  'Cdtr',
  'CdtrAcct',
  'Purp',
  'RmtInf',
];
const PRIORITY_BY_LEVEL: Partial<Record<string, Priority>> = {
  SEPA: 'normal',
  NURG: 'normal',
  NUGP: 'normal',
  G001: 'normal',
  URGP: 'urgent',
  SDVA: 'urgent',
  PRPT: 'urgent',
  URNS: 'instant',
};
const ACCOUNT_TYPE_BY_CODE: Partial<Record<string, AccountType>> = {
  CACC: 'checking',
  SVGS: 'savings',
};
const STREET_PARTS = [
  'Dept',
  'SubDept',
  'BldgNm',
  'StrtNm',
  'BldgNb',
  'Flr',
  'Room',
  'PstBx',
  'TwnLctnNm',
  'DstrctNm',
];
const POST_CODE_AND_TOWN = /^(\d{4,5}) (\D+)$/;

interface PaymentType {
  priority?: Priority;
  categoryPurpose?: string;
}

/** Of a batch, or of a payment, which takes from its batch what it does not say itself. */
export function readPaymentType(parent: OrderElement, inherited: PaymentType = {}): PaymentType {
  const type = parent
    .first('PmtTpInf')
    ?.holdsOnly(['InstrPrty', 'LclInstrm', 'CtgyPurp'], ['SvcLvl']);
  if (!type) return inherited;
  const asked = type.all('SvcLvl').map((level) => PRIORITY_BY_LEVEL[level.code('Cd') ?? '']);
  if (asked.includes(undefined)) type.cannotCarry('SvcLvl');
  if (type.code('InstrPrty') === 'HIGH') asked.push('urgent');
  const categoryPurpose = type.code('CtgyPurp/Cd') ?? inherited.categoryPurpose;
  if (type.first('CtgyPurp/Prtry')) type.cannotCarry('CtgyPurp');
  // These are the instruments that our own file would name.
  const instrument = type.code('LclInstrm/Cd') ?? type.code('LclInstrm/Prtry');
  if (instrument === 'INST') asked.push('instant');
  else if (instrument && instrument !== (categoryPurpose === 'SALA' ? 'PPD' : 'CCD'))
    type.cannotCarry('LclInstrm');
  const priority = (['instant', 'urgent'] as const).find((one) => asked.includes(one));
  return { priority: asked.length > 0 ? priority : inherited.priority, categoryPurpose };
}

/** A `CdtTrfTxInf` as a step, but for its type of payment and its reference. */
export function readTransfer(transfer: OrderElement, batch: OrderElement): OrderedPayment['step'] {
  const { node, complain } = transfer.holdsOnly(OF_TRANSFER);
  if (node.first('ChqInstr'))
    complain('ChqInstr', { message: 'orders a cheque, and a plan pays only by transfer' });
  if (node.first('Amt/EqvtAmt'))
    complain('EqvtAmt', {
      message: 'fixes what is debited, while a step fixes what is paid; give InstdAmt',
    });
  if (transfer.first('Purp/Prtry')) transfer.cannotCarry('Purp');
  const [amount, second] = node.all('Amt/InstdAmt');
  if (second) complain('InstdAmt', { message: 'is given more than once' });
  const charges = transfer.code('ChrgBr') ?? batch.code('ChrgBr');
  return {
    type: 'pay',
    asset: amount?.attribute('Ccy')?.toUpperCase(),
    amount: plainAmount(amount?.text() ?? ''),
    beneficiary: readCreditor(transfer),
    ...readRemittance(transfer.first('RmtInf')),
    purpose: transfer.code('Purp/Cd'),
    // It leaves the charges to the scheme, as a step does that names none.
    chargeBearer: charges === 'SLEV' ? undefined : charges,
  };
}

/** XML also writes `+5`, `5.` and `.5`. */
export function plainAmount(decimal: string): string {
  return decimal.replace(/^\+/, '').replace(/^\./, '0.').replace(/\.$/, '');
}

function readCreditor(transfer: OrderElement): object {
  const account = transfer.first('CdtrAcct')?.holdsOnly(['Id', 'Tp', 'Ccy', 'Nm']);
  const bank = transfer.first('CdtrAgt/FinInstnId');
  const number = account?.text('Id/IBAN') ?? account?.text('Id/Othr/Id') ?? '';
  const isIban = account?.first('Id/IBAN') !== undefined || looksLikeIban(number);
  const codes = isIban || !bank ? {} : readClearingCode(bank);
  const accountType = codes.routingNumber && ACCOUNT_TYPE_BY_CODE[account?.code('Tp/Cd') ?? ''];
  if (codes.routingNumber && account?.first('Tp') && !accountType) account.cannotCarry('Tp');
  const BIC = idOf(bank?.text('BICFI') ?? bank?.text('BIC'));
  return {
    name: transfer.text('Cdtr/Nm'),
    [isIban ? 'IBAN' : 'accountNumber']: number,
    BIC,
    ...codes,
    accountType,
    address: readAddress(transfer.first('Cdtr/PstlAdr')),
  };
}

/** Some files leave the system out, and give the bank's country. */
function readClearingCode(bank: OrderElement): Pick<Party, 'sortCode' | 'routingNumber'> {
  const code = bank.text('ClrSysMmbId/MmbId');
  const system =
    bank.code('ClrSysMmbId/ClrSysId/Cd') ??
    bank.code('PstlAdr/Ctry') ??
    (bank.code('BICFI') ?? bank.code('BIC'))?.slice(4, 6);
  if (system === 'GBDSC' || system === 'GB') return { sortCode: code };
  if (system === 'USABA' || system === 'US' || (!system && isRoutingNumber(code ?? '')))
    return { routingNumber: code };
  if (code) bank.cannotCarry('ClrSysMmbId');
  return {};
}

/** A country alone is no address. */
function readAddress(address: OrderElement | undefined): Partial<Address> | undefined {
  if (!address) return undefined;
  const lines = address.all('AdrLine').flatMap(({ node }) => node.text() ?? []);
  const [, postCode = address.text('PstCd'), town = address.text('TwnNm')] =
    (!address.text('TwnNm') && POST_CODE_AND_TOWN.exec(lines.at(-1) ?? '')) || [];
  const street = [
    ...STREET_PARTS.flatMap((tag) => address.text(tag) ?? []),
    ...(address.text('TwnNm') ? lines : lines.slice(0, -1)),
  ].join(' ');
  const country = address.code('Ctry');
  if (town && country)
    return { street, postCode, town, state: address.text('CtrySubDvsn'), country };
  if (lines.length > 0 || street || town || postCode)
    address.cannotCarry(
      lines.length > 0 ? 'AdrLine' : 'PstlAdr',
      'does not give the town and the country apart, as banks need them',
    );
  return undefined;
}

/** Banks carry one text, or one reference. */
function readRemittance(
  information: OrderElement | undefined,
): Pick<Instruction, 'remittance' | 'creditorReference'> {
  if (!information) return {};
  const [structured, second] = information.all('Strd');
  if (second)
    information.cannotCarry('Strd', 'is given more than once, and a payment carries one reference');
  const creditorReference = structured
    ?.holdsOnly(['CdtrRefInf'], ['AddtlRmtInf'])
    .text('CdtrRefInf/Ref');
  const texts = [...information.all('Ustrd'), ...(structured?.all('AddtlRmtInf') ?? [])].filter(
    ({ node }) => node.text(),
  );
  if (!creditorReference)
    return {
      remittance: texts
        .map(({ node }) => node.text())
        .join(' ')
        .replace(/\s+/g, ' '),
    };
  for (const tag of new Set(texts.map(({ node }) => node.name)))
    information.cannotCarry(
      tag,
      'stands beside a structured reference, and a payment carries only one of the two',
    );
  return { creditorReference };
}
