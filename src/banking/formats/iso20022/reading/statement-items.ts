import { isIban } from '../../../../parties/iban.js';
import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import { type ReportItem, type ReportedAmount, exactMoney } from '../../bank-report.js';
import { plainNumber } from '../../named-account.js';
import { isProprietaryFee } from '../../transaction-codes.js';
import { amountAt, codeAt, hasId, idAt, idsAt, reasonTextAt, reasonsAt } from './report-fields.js';

const FEE_FAMILIES = ['CHRG', 'FEES', 'COMM'];

/** What one line of a statement says about all of the transactions in it. */
interface Line {
  status?: string;
  side?: string;
  isReversal: boolean;
  isReturn: boolean;
  isFee: boolean;
  servicerReference?: string;
  day?: string;
  /** The account's, for amounts that name none. */
  currency?: string;
}

/** Transactions that were booked together, and their total where it is known. */
interface Group {
  transactions: XmlNode[];
  batchId?: string;
  fileMessageId?: string;
  total?: ReportedAmount;
  instructedTotal?: ReportedAmount;
  /** The total is that of more than one transaction. */
  isShared: boolean;
  /** It is all of its entry. */
  isWhole: boolean;
}

/** What an `Ntry` says of payments. It runs for each entry of a large file, so it copies no objects. */
export function entryItems(
  entry: XmlNode,
  known: Pick<Line, 'status' | 'day' | 'currency'>,
): ReportItem[] {
  const written = amountAt(entry, 'Amt');
  const line: Line = {
    status: known.status,
    day: known.day,
    currency: known.currency,
    side: written?.value.startsWith('-') ? 'DBIT' : codeAt(entry, 'CdtDbtInd'),
    isReversal: ['TRUE', '1'].includes(codeAt(entry, 'RvslInd') ?? ''),
    isReturn: isMarkedAsReturn(entry),
    isFee: isFee(entry),
    servicerReference: idAt(entry, 'AcctSvcrRef'),
  };
  const booked = written && {
    value: written.value.replace(/^-/, ''),
    currency: written.currency ?? line.currency,
  };
  const groups = groupsOf(entry, booked);
  if (groups.length === 1 && groups[0]) return itemsOf(line, groups[0]);
  // Each group may add up, and yet all of them claim more than the entry booked.
  const items = groups.flatMap((group) => itemsOf(line, group));
  const parts = items.filter(({ isSummary }) => !isSummary);
  const totals = groups.map(({ total }) => ({ kind: 'unclear', amount: total }) as const);
  // A batch's total has no side, so it says nothing where the entry nets debits and credits.
  const isNetted = parts.some(({ isOpposite }) => isOpposite);
  const claimsMore = addUpToMore(parts, booked) || (!isNetted && addUpToMore(totals, booked));
  return claimsMore ? items.map(underbooked) : items;
}

function groupsOf(entry: XmlNode, booked: ReportedAmount | undefined): Group[] {
  const details = entry.all('NtryDtls');
  const isWhole = details.length <= 1;
  // The first version of the schemas has no NtryDtls around the transactions.
  return (details.length > 0 ? details : [entry]).map((node) => {
    const transactions = node.all('TxDtls');
    const ownTotal = amountAt(node, 'Btch/TtlAmt');
    return {
      transactions,
      batchId: idAt(node, 'Btch/PmtInfId') ?? sharedId(transactions, 'Refs/PmtInfId'),
      fileMessageId: idAt(node, 'Btch/MsgId') ?? sharedId(transactions, 'Refs/MsgId'),
      total: (isWhole ? booked : undefined) ?? ownTotal,
      instructedTotal: ownTotal ?? (isWhole ? amountAt(entry, 'AmtDtls/InstdAmt/Amt') : undefined),
      isWhole,
      isShared: transactions.length > 1 || Number(node.text('Btch/NbOfTxs')) > 1,
    };
  });
}

function sharedId(transactions: XmlNode[], path: string): string | undefined {
  const id = idAt(transactions[0], path);
  return id && transactions.every((node) => idAt(node, path) === id) ? id : undefined;
}

function itemsOf(line: Line, group: Group): ReportItem[] {
  const { transactions, total } = group;
  const whole = itemOf(line, undefined, group);
  if (transactions.length === 0) return [whole];

  const items = transactions.map((node) => itemOf(line, node, group));
  const checked = addUpToMore(items, total) ? items.map(underbooked) : items;
  const mayHideMore =
    whole.scope !== 'transaction' && (group.isShared || items[0]?.scope === 'transaction');
  if (!mayHideMore) return checked;
  // A part of the line that has no id is not the debit of the whole batch.
  const parts = checked.map((item): ReportItem => ({ ...item, scope: 'transaction' }));
  return [...parts, { ...whole, isSummary: true }];
}

/** With fees or rejections taken from the line as a whole, what it booked for each payment is not known. */
function underbooked(item: ReportItem): ReportItem {
  if (item.kind === 'return') return { ...item, amount: undefined };
  return item.kind === 'debit' ? { ...item, isUnderbooked: true } : item;
}

function itemOf(line: Line, node: XmlNode | undefined, group: Group): ReportItem {
  const batchId = idAt(node, 'Refs/PmtInfId') ?? group.batchId;
  const fileMessageId = idAt(node, 'Refs/MsgId') ?? group.fileMessageId;
  const wider = batchId ? 'batch' : fileMessageId && 'file';
  const isAlone = group.isWhole && !group.isShared;
  const side = sideOf(line, node, isAlone);
  const [ids, kind] = [idsAt(node, 'Refs/'), kindOf(line, node, side)];
  const [amount, instructedAmount] = amountsOf(node, kind, group);
  return {
    scope: kind === 'debit' && wider && !hasId(ids) ? wider : 'transaction',
    kind,
    endToEndId: ids.endToEndId,
    uetr: ids.uetr,
    instructionId: ids.instructionId,
    amount,
    instructedAmount,
    batchId,
    fileMessageId,
    isReversal: line.isReversal || undefined,
    isOpposite: (!isAlone && side !== line.side) || undefined,
    isPart: (!isAlone && kind === 'return') || undefined,
    creditorIban: kind === 'debit' ? creditorIbanOf(node) : undefined,
    status: line.status,
    date: line.day,
    reasons: reasonsAt(node, 'RtrInf'),
    reasonText: reasonTextAt(node, 'RtrInf'),
    // The line's comes first, as a repeat of the line may have more or fewer details. NtryRef is
    // no id, since it is often just a position in the file.
    returnId: line.servicerReference ?? idAt(node, 'Refs/AcctSvcrRef'),
  };
}

/** What was booked for a transaction, or for its whole group, and what was instructed. */
function amountsOf(
  node: XmlNode | undefined,
  kind: ReportItem['kind'],
  { total, instructedTotal, isShared }: Group,
): (ReportedAmount | undefined)[] {
  if (!node) return [total, instructedTotal];
  const own = amountAt(node, 'Amt', 'AmtDtls/TxAmt/Amt');
  const instructed = amountAt(node, 'AmtDtls/InstdAmt/Amt', 'AmtDtls/TxAmt/Amt');
  if (isShared) return [own ?? instructed, instructed];
  if (kind === 'return') return [credited(own, total) ?? instructed, instructed ?? instructedTotal];
  // An amount in another currency than the entry's is not what was booked.
  if (own && total && own.currency !== total.currency) return [total, instructed ?? own];
  return [own ?? total ?? instructed, instructed ?? instructedTotal];
}

/** Some banks give an IBAN as any other number. A masked one does not show where the money went. */
function creditorIbanOf(node: XmlNode | undefined): string | undefined {
  const id = node?.first('RltdPties/CdtrAcct/Id');
  const iban = id?.text('IBAN');
  if (iban) return /\*|X{4}/i.test(iban) ? undefined : plainNumber(iban);
  const other = plainNumber(id?.text('Othr/Id') ?? '');
  return isIban(other) ? other : undefined;
}

/** Undefined if an entry's only transaction contradicts it. A fee within a credit has been taken from that. */
function sideOf(line: Line, node: XmlNode | undefined, isAlone: boolean): string | undefined {
  const own = codeAt(node, 'CdtDbtInd');
  if (isAlone) return own && line.side && own !== line.side ? undefined : (own ?? line.side);
  return own ?? (node && isFee(node) ? 'DBIT' : line.side);
}

function kindOf(
  line: Line,
  node: XmlNode | undefined,
  side: string | undefined,
): ReportItem['kind'] {
  if (line.status !== 'BOOK' || line.isFee || (node && isFee(node))) return 'other';
  const goesBack =
    line.isReversal || line.isReturn || (node !== undefined && isMarkedAsReturn(node));
  if (side === 'DBIT' && !goesBack) return 'debit';
  return side === 'CRDT' && goesBack ? 'return' : 'unclear';
}

function isFee(node: XmlNode): boolean {
  const family = codeAt(node, 'BkTxCd/Domn/Fmly/SubFmlyCd');
  return family ? FEE_FAMILIES.includes(family) : isProprietaryFee(codeAt(node, 'BkTxCd/Prtry/Cd'));
}

function isMarkedAsReturn(node: XmlNode): boolean {
  return (
    node.first('RtrInf') !== undefined || codeAt(node, 'BkTxCd/Domn/Fmly/SubFmlyCd') === 'RRTN'
  );
}

/** A return's details may repeat the original amount, but only what the line booked came back. */
function credited(own?: ReportedAmount, booked?: ReportedAmount): ReportedAmount | undefined {
  if (!own || !booked) return own ?? booked;
  const [part, line] = [exactMoney(own), exactMoney(booked)];
  return part && part.asset === line?.asset && part.units < line.units ? own : booked;
}

/** A fee that is listed beside a debit may have been booked apart, so it never counts against that. */
function addUpToMore(
  parts: Pick<ReportItem, 'kind' | 'amount' | 'isOpposite'>[],
  total: ReportedAmount | undefined,
): boolean {
  if (parts.length === 1 && parts[0]?.amount === total) return false;
  const booked = exactMoney(total);
  const sum = parts.reduce((units, { kind, amount, isOpposite }) => {
    const part = exactMoney(amount);
    if (!part || part.asset !== booked?.asset) return units;
    if (isOpposite) return units - part.units;
    return kind === 'other' ? units : units + part.units;
  }, 0n);
  return booked !== undefined && sum > booked.units;
}
