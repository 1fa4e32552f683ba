import { formatUnits } from '../../../../money/amounts.js';
import { decimalsOf } from '../../../../money/assets.js';
import { withPoint } from '../../../../money/fraction.js';
import { kindOfReference } from '../../../../parties/check-digits.js';
import { TEXT_ROOM, toSepaText } from '../../../../parties/sepa-text.js';
import type { Instruction, Priority, SchemeName } from '../../../../payments/instruction.js';
import { takeTurns } from '../../../../platform/threads/packed.js';
import { SCHEMES, describesEachTransfer, leavesSwitzerland } from '../schemes.js';
import {
  type Debtor,
  account,
  agent,
  debtorAgent,
  initiatingParty,
  party,
} from './pain001-parties.js';

const NAMESPACE = 'urn:iso:std:iso:20022:tech:xsd:pain.001.001.09';
const MAX_CONTROL_SUM_DIGITS = 18;
const SALARY = 'SALA';
// The library takes about 10 ms for this many, which is all that other requests wait.
const TRANSFERS_AT_A_TIME = 50;
/** Where a batch's transfers go in the rest of the file, as the library writes an empty one. */
const TRANSFERS_GO_HERE = / *<CdtTrfTxInf\/>/g;
const TRANSFER_DEPTH = 3;

export interface CreditTransfer extends Instruction {
  endToEndId: string;
  uetr: string;
  units: bigint;
}

/** One `PmtInf`: the payments of one bank account, currency, scheme and priority. */
export interface Batch {
  batchId: string;
  currency: string;
  /** Another one, if the bank converts. */
  accountCurrency: string;
  debtor: Debtor;
  scheme: SchemeName;
  priority: Priority;
  transfers: CreditTransfer[];
}

export interface PaymentOrder {
  messageId: string;
  createdAt: Date;
  /** YYYY-MM-DD. */
  executionDate: string;
  categoryPurpose: string | null;
  batchBooking: boolean;
  batches: Batch[];
}

/** The schema fixes the order of elements, so the order of members matters throughout this file. */
export async function writePain001(order: PaymentOrder): Promise<string> {
  const { create, fragment } = await import('xmlbuilder2');
  const transfersXml: string[] = [];
  for (const batch of order.batches) {
    const transfers = transactions(batch, order);
    const pieces: string[] = [];
    while (transfers.length > 0) {
      await takeTurns();
      const piece = fragment({ CdtTrfTxInf: transfers.splice(0, TRANSFERS_AT_A_TIME) });
      pieces.push(piece.end({ prettyPrint: true, offset: TRANSFER_DEPTH }));
    }
    transfersXml.push(pieces.join('\n'));
  }
  return create({ version: '1.0', encoding: 'UTF-8' }, { Document: withoutTransfers(order) })
    .end({ prettyPrint: true })
    .replace(TRANSFERS_GO_HERE, () => transfersXml.shift() ?? '');
}

function withoutTransfers(order: PaymentOrder): object {
  const { batches } = order;
  const initiator = batches.find(({ debtor }) => debtor.initiatorId) ?? batches[0];
  if (!initiator) throw new Error('A file needs a payment');
  const header = {
    MsgId: order.messageId,
    CreDtTm: order.createdAt.toISOString().replace(/\.\d+/, ''),
    NbOfTxs: batches.reduce((count, { transfers }) => count + transfers.length, 0),
    CtrlSum: controlSum(batches),
    InitgPty: initiatingParty(initiator.debtor, SCHEMES[initiator.scheme]),
  };
  const PmtInf = batches.map((batch) => paymentInformation(batch, order));
  return { '@xmlns': NAMESPACE, CstmrCdtTrfInitn: { GrpHdr: header, PmtInf } };
}

function paymentInformation(batch: Batch, order: PaymentOrder): object {
  const { debtor, transfers, accountCurrency } = batch;
  const scheme = SCHEMES[batch.scheme];
  return {
    PmtInfId: batch.batchId,
    PmtMtd: 'TRF',
    BtchBookg: String(order.batchBooking),
    NbOfTxs: transfers.length,
    CtrlSum: controlSum([batch]),
    PmtTpInf: describesEachTransfer(batch.scheme, debtor) ? undefined : paymentType(batch, order),
    ReqdExctnDt: { Dt: order.executionDate },
    Dbtr: party(debtor, scheme),
    DbtrAcct: { ...account(debtor), Ccy: accountCurrency },
    DbtrAgt: debtorAgent(debtor, scheme),
    ChrgBr: sharedChargeBearer(batch),
    CdtTrfTxInf: {},
  };
}

/** Who bears the charges is said for the batch or for each payment, and never for both. */
function sharedChargeBearer({ scheme, debtor, transfers }: Batch): string | undefined {
  if (describesEachTransfer(scheme, debtor)) return undefined;
  const [first, ...others] = new Set(
    transfers.map(({ chargeBearer }) => SCHEMES[scheme].chargeBearer(chargeBearer)),
  );
  return others.length === 0 ? first : undefined;
}

function paymentType(
  { scheme, priority, transfers }: Batch,
  { categoryPurpose }: PaymentOrder,
): object {
  const isPayroll = transfers.every(({ purpose }) => (categoryPurpose ?? purpose) === SALARY);
  return {
    SvcLvl: code(SCHEMES[scheme].serviceLevels[priority]),
    LclInstrm: code(SCHEMES[scheme].localInstrument?.(priority, isPayroll)),
    CtgyPurp: code(categoryPurpose),
  };
}

function transactions(batch: Batch, order: PaymentOrder): object[] {
  const type = describesEachTransfer(batch.scheme, batch.debtor)
    ? paymentType(batch, order)
    : undefined;
  const isBearerShared = sharedChargeBearer(batch) !== undefined;
  return batch.transfers.map((transfer) => transaction(transfer, batch, type, isBearerShared));
}

function transaction(
  transfer: CreditTransfer,
  batch: Batch,
  PmtTpInf: object | undefined,
  isBearerShared: boolean,
): object {
  const { endToEndId, beneficiary } = transfer;
  const scheme = SCHEMES[batch.scheme];
  const UETR = scheme.writesUetr ? transfer.uetr : undefined;
  return {
    PmtId: { InstrId: endToEndId, EndToEndId: endToEndId, UETR },
    PmtTpInf,
    Amt: { InstdAmt: { '@Ccy': batch.currency, '#': formatUnits(transfer.units, batch.currency) } },
    ChrgBr: isBearerShared ? undefined : scheme.chargeBearer(transfer.chargeBearer),
    CdtrAgt: agent(beneficiary, scheme, leavesSwitzerland(batch.scheme, batch.debtor, beneficiary)),
    Cdtr: party(beneficiary, scheme),
    CdtrAcct: account(beneficiary),
    Purp: code(transfer.purpose),
    RmtInf: remittanceInformation(transfer),
  };
}

function remittanceInformation({ remittance, creditorReference }: Instruction): object | undefined {
  if (remittance) return { Ustrd: toSepaText(remittance, TEXT_ROOM.remittance) };
  if (!creditorReference) return undefined;
  const kind = kindOfReference(creditorReference);
  // QRR is Switzerland's own code, and not one of ISO's.
  const Tp =
    kind === 'QRR' ? { CdOrPrtry: { Prtry: kind } } : { CdOrPrtry: { Cd: 'SCOR' }, Issr: kind };
  return { Strd: { CdtrRefInf: { Tp, Ref: creditorReference } } };
}

function code(value: string | null | undefined): object | undefined {
  return value ? { Cd: value } : undefined;
}

/** The plain sum of the amounts, whatever their currencies. It is optional, so one too long is left out. */
function controlSum(batches: Batch[]): string | undefined {
  const decimals = Math.max(...batches.map(({ currency }) => decimalsOf(currency)));
  let sum = 0n;
  for (const { currency, transfers } of batches) {
    const scale = 10n ** BigInt(decimals - decimalsOf(currency));
    for (const { units } of transfers) sum += units * scale;
  }
  return String(sum).length > MAX_CONTROL_SUM_DIGITS ? undefined : withPoint(sum, decimals);
}
