import { create } from 'xmlbuilder2';
import { formatUnits } from '../../../money/amounts.js';
import { decimalsOf } from '../../../money/assets.js';
import { withPoint } from '../../../money/fraction.js';
import type { Instruction, Priority, SchemeName } from '../../../payments/instruction.js';
import {
  type Debtor,
  TEXT_ROOM,
  account,
  agent,
  debtorAgent,
  initiatingParty,
  party,
} from './pain001-parties.js';
import { SCHEMES } from '../schemes.js';
import { toSepaText } from '../sepa-text.js';

const NAMESPACE = 'urn:iso:std:iso:20022:tech:xsd:pain.001.001.09';
const MAX_CONTROL_SUM_DIGITS = 18;
const SALARY = 'SALA';

export interface CreditTransfer extends Instruction {
  endToEndId: string;
  uetr: string;
  units: bigint;
}

/** One `PmtInf`: the payments of one bank account, scheme and priority. */
export interface Batch {
  batchId: string;
  currency: string;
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
export function writePain001(order: PaymentOrder): string {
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
  const Document = { '@xmlns': NAMESPACE, CstmrCdtTrfInitn: { GrpHdr: header, PmtInf } };
  return create({ version: '1.0', encoding: 'UTF-8' }, { Document }).end({ prettyPrint: true });
}

function paymentInformation(batch: Batch, order: PaymentOrder): object {
  const { debtor, transfers, currency } = batch;
  const scheme = SCHEMES[batch.scheme];
  // Who bears the charges is said for the batch or for each payment, and never for both.
  const bearers = transfers.map(({ chargeBearer }) => scheme.chargeBearer(chargeBearer));
  const hasOneBearer = new Set(bearers).size === 1;
  return {
    PmtInfId: batch.batchId,
    PmtMtd: 'TRF',
    BtchBookg: String(order.batchBooking),
    NbOfTxs: transfers.length,
    CtrlSum: controlSum([batch]),
    PmtTpInf: paymentType(batch, order),
    ReqdExctnDt: { Dt: order.executionDate },
    Dbtr: party(debtor, scheme),
    DbtrAcct: { ...account(debtor), Ccy: currency },
    DbtrAgt: debtorAgent(debtor, scheme),
    ChrgBr: hasOneBearer ? bearers[0] : undefined,
    CdtTrfTxInf: transfers.map((transfer, index) =>
      transaction(transfer, batch, hasOneBearer ? undefined : bearers[index]),
    ),
  };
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

function transaction(transfer: CreditTransfer, batch: Batch, chargeBearer?: string): object {
  const { endToEndId, beneficiary } = transfer;
  const scheme = SCHEMES[batch.scheme];
  const UETR = scheme.writesUetr ? transfer.uetr : undefined;
  return {
    PmtId: { InstrId: endToEndId, EndToEndId: endToEndId, UETR },
    Amt: { InstdAmt: { '@Ccy': batch.currency, '#': formatUnits(transfer.units, batch.currency) } },
    ChrgBr: chargeBearer,
    CdtrAgt: agent(beneficiary, scheme),
    Cdtr: party(beneficiary, scheme),
    CdtrAcct: account(beneficiary),
    Purp: code(transfer.purpose),
    RmtInf: remittanceInformation(transfer),
  };
}

function remittanceInformation({ remittance, creditorReference }: Instruction): object | undefined {
  if (remittance) return { Ustrd: toSepaText(remittance, TEXT_ROOM.remittance) };
  if (!creditorReference) return undefined;
  // QRR is Switzerland's own code, and not one of ISO's.
  const CdOrPrtry = creditorReference.startsWith('RF') ? { Cd: 'SCOR' } : { Prtry: 'QRR' };
  return { Strd: { CdtrRefInf: { Tp: { CdOrPrtry }, Ref: creditorReference } } };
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
