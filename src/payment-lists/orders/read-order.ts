import type { NamedAccount } from '../../banking/formats/bank-report.js';
import { quoted } from '../../banking/formats/bank-text.js';
import { dayAt } from '../../banking/formats/iso20022/reading/camt-values.js';
import { codeAt, idAt } from '../../banking/formats/iso20022/reading/report-fields.js';
import { namedAccount } from '../../banking/formats/named-account.js';
import { Fraction, withPoint } from '../../money/fraction.js';
import { groupBy } from '../../platform/group-by.js';
import { UnreadableXml, readXml } from '../../platform/xml/read-xml.js';
import { XmlNode } from '../../platform/xml/xml-node.js';
import { type Complaint, type ImportFault, refuseFile } from '../faults.js';
import type { ImportOptions } from '../import-options.js';
import { OrderElement } from './order-element.js';
import { plainAmount, readPaymentType, readTransfer } from './read-transfer.js';

/** One `CdtTrfTxInf`, in the shape of a `pay` step, and not yet checked. */
export interface OrderedPayment {
  /** In the file, counted from 1. */
  position: number;
  step: Record<string, unknown> & { asset: string | undefined };
}

/** One `PmtInf`. */
export interface OrderedBatch {
  /** Counted from 1. */
  number: number;
  debtor: NamedAccount;
  currency: string | undefined;
  executionDate: string | undefined;
  categoryPurpose: string | undefined;
  batchBooking: boolean;
  payments: OrderedPayment[];
}

export interface Order {
  batches: OrderedBatch[];
  faults: ImportFault[];
}

const MAX_PAYMENTS = 10_000;
const MAX_FAULTS = 10_000;
const MAX_TAG_LENGTH = 100;
const OF_BATCH = [
  'PmtInfId',
  'PmtMtd',
  'BtchBookg',
  'NbOfTxs',
  'CtrlSum',
  'PmtTpInf',
  'ReqdExctnDt',
  'Dbtr',
  'DbtrAcct',
  'DbtrAgt',
  'ChrgBr',
];
const BOOLEANS: Partial<Record<string, boolean>> = { TRUE: true, 1: true, FALSE: false, 0: false };

/** A fault's `row` is the position of its payment, and its `column` the tag. */
export function faultOf(row: number | null, tag: string, complaint: Complaint): ImportFault {
  return { row, column: tag.slice(0, MAX_TAG_LENGTH), path: '', ...complaint };
}

export function faultOfBatch(number: number, tag: string, complaint: Complaint): ImportFault {
  const { message, cause } = complaint;
  return faultOf(null, tag, {
    ...complaint,
    message: `of batch ${number} ${message}`,
    cause: cause && `of batch ${number} ${cause}`,
  });
}

/** Reads a pain.001 of version 03 or 09. */
export function readOrder(bytes: Buffer, { ignore = [] }: ImportOptions): Order {
  const root = rootOf(bytes);
  const transfers = root.all('PmtInf/CdtTrfTxInf');
  if (transfers.length === 0) throw refuseFile({ message: 'has no payments' });
  if (transfers.length > MAX_PAYMENTS)
    throw refuseFile({ message: 'has more than 10,000 payments; split it into several' });
  const faults: ImportFault[] = [];
  const note = (fault: ImportFault): void =>
    void (faults.length < MAX_FAULTS && faults.push(fault));
  const ignored = new Set(ignore.map((tag) => tag.toLowerCase()));
  const messageId = root.text('GrpHdr/MsgId');
  if (!messageId)
    note(faultOf(null, 'MsgId', { message: 'is required, as it tells this file from others' }));
  checkTotals(root.first('GrpHdr'), transfers, (tag, complaint) =>
    note(faultOf(null, tag, complaint)),
  );
  const ids = idsOf(transfers);

  let position = 0;
  const batches = root
    .all('PmtInf')
    .slice(0, MAX_PAYMENTS)
    .map((node, index): OrderedBatch => {
      const batch = new OrderElement(node, ignored, (tag, complaint) =>
        note(faultOfBatch(index + 1, tag, complaint)),
      );
      const [type, own] = [readPaymentType(batch), node.all('CdtTrfTxInf')];
      const read = own.map((transfer) => {
        const row = ++position;
        const element = new OrderElement(transfer, ignored, (tag, complaint) =>
          note(faultOf(row, tag, complaint)),
        );
        const { priority, categoryPurpose } = readPaymentType(element, type);
        const step = {
          ...readTransfer(element, batch),
          priority,
          reference: `${messageId}/${ids[row - 1]}`,
        };
        return { position: row, step, categoryPurpose };
      });
      const [categoryPurpose, another] = new Set(read.map((one) => one.categoryPurpose ?? ''));
      if (another !== undefined)
        batch.cannotCarry('CtgyPurp', 'differs between its payments, and a plan has one');
      checkTotals(node, own, batch.complain);
      return {
        number: index + 1,
        ...readTerms(batch),
        categoryPurpose: categoryPurpose || undefined,
        payments: read.map(({ position, step }) => ({ position, step })),
      };
    });
  return { batches, faults };
}

function rootOf(bytes: Buffer): XmlNode {
  try {
    const [root, second] = ordersUnder(readXml(bytes));
    if (root && !second) return root;
    throw refuseFile({
      message: root
        ? 'holds several orders; import one at a time'
        : 'is XML, but no pain.001 order of credit transfers',
    });
  } catch (error) {
    throw error instanceof UnreadableXml ? refuseFile({ message: error.message }) : error;
  }
}

function ordersUnder(node: XmlNode): XmlNode[] {
  return node.name === 'CstmrCdtTrfInitn' ? [node] : node.children.flatMap(ordersUnder);
}

/** One that is missing or repeats tells nothing apart, so the payment's position stands in for it. */
function idsOf(transfers: XmlNode[]): string[] {
  const ids = transfers.map((node) => idAt(node, 'PmtId/EndToEndId'));
  const same = groupBy(ids, (id) => id);
  return ids.map((id, index) =>
    id && !id.startsWith('#') && same.get(id)?.length === 1 ? id : `#${index + 1}`,
  );
}

function readTerms(
  batch: OrderElement,
): Pick<OrderedBatch, 'debtor' | 'currency' | 'executionDate' | 'batchBooking'> {
  const { node, complain } = batch.holdsOnly(OF_BATCH, ['CdtTrfTxInf']);
  if (!['TRF', 'TRA'].includes(codeAt(node, 'PmtMtd') ?? 'TRF'))
    complain('PmtMtd', {
      message: 'is not TRF, and a plan pays only by transfer, never by cheque',
    });
  const date = batch.first('ReqdExctnDt')?.node;
  const executionDate = date && dayAt(node, 'ReqdExctnDt');
  if (date && !executionDate)
    complain('ReqdExctnDt', { message: 'is no real date, written as YYYY-MM-DD' });
  const batchBooking = BOOLEANS[batch.code('BtchBookg') ?? 'FALSE'];
  if (batchBooking === undefined) complain('BtchBookg', { message: 'must be true or false' });
  const bank = node.first('DbtrAgt/FinInstnId');
  const debtor = namedAccount(
    node.text('DbtrAcct/Id/IBAN') ?? node.text('DbtrAcct/Id/Othr/Id') ?? '',
    {
      bic: bank?.text('BICFI') ?? bank?.text('BIC'),
      code: bank?.text('ClrSysMmbId/MmbId'),
    },
  );
  return {
    debtor,
    currency: codeAt(node, 'DbtrAcct/Ccy'),
    executionDate,
    batchBooking: batchBooking ?? false,
  };
}

/** A count or a sum that does not hold shows that the file was changed, or cut, after it was made. */
function checkTotals(
  stating: XmlNode | undefined,
  transfers: XmlNode[],
  complain: OrderElement['complain'],
): void {
  const [count, stated] = [stating?.text('NbOfTxs'), stating?.text('CtrlSum')];
  if (count !== undefined && (!/^\d+$/.test(count) || Number(count) !== transfers.length))
    complain('NbOfTxs', {
      message: `is ${quoted(count)}, but there are ${transfers.length} payments`,
    });
  const amounts = transfers.map((node) =>
    scaled(node.text('Amt/InstdAmt') ?? node.text('Amt/EqvtAmt/Amt') ?? ''),
  );
  if (stated === undefined || amounts.includes(undefined)) return;
  const sum = amounts.reduce((total: bigint, amount) => total + (amount ?? 0n), 0n);
  if (scaled(stated) !== sum)
    complain('CtrlSum', {
      message: `is ${quoted(stated)}, but the payments add up to ${withPoint(sum, SUM_DECIMALS).replace(/0{1,3}$/, '')}`,
    });
}

// ISO allows an amount no more.
const SUM_DECIMALS = 5;

function scaled(amount: string): bigint | undefined {
  const value = Fraction.parse(plainAmount(amount))?.times(
    new Fraction(10n ** BigInt(SUM_DECIMALS)),
  );
  return value && value.numerator % value.denominator === 0n ? value.floor() : undefined;
}
