import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import type { BookedEntry, ReportItem } from '../../bank-report.js';
import { joined, tidy } from '../../bank-text.js';
import { digestOf } from '../../digest.js';
import { plainNumber } from '../../named-account.js';
import { dayAt } from './camt-values.js';
import { idAt } from './report-fields.js';

interface Known {
  units: bigint;
  day: string;
  items: ReportItem[];
  /** Of the account that it is booked on. */
  ownNumber: string;
}

/** Describes a booked `Ntry`, whose amount, day and items have been read. */
export function bookedEntry(entry: XmlNode, { units, day, items, ownNumber }: Known): BookedEntry {
  const transactions = [...entry.all('NtryDtls/TxDtls'), ...entry.all('TxDtls')];
  const only = transactions.length === 1 ? transactions[0] : undefined;
  const reference = tidy(idAt(entry, 'AcctSvcrRef') ?? idAt(only, 'Refs/AcctSvcrRef'));
  const returned = items[0]?.kind === 'return' ? items[0] : undefined;
  const [role, otherRole] = units < 0n || returned ? ['Cdtr', 'Dbtr'] : ['Dbtr', 'Cdtr'];
  // Some banks name only the other party, and not always in the role that it had.
  const ofOtherParty = (
    read: (node: XmlNode, role: string) => string | undefined,
  ): string | undefined =>
    sharedBy(transactions, (node) => read(node, role) ?? read(node, otherRole));
  const counterparty = ofOtherParty(nameOf);

  const remittances = transactions.map(remittanceOf);
  const notes = transactions.map((transaction) => transaction.text('AddtlTxInf'));
  const words = joined([...remittances, ...notes, entry.text('AddtlNtryInf')]);
  const ultimate = transactions.flatMap((node) =>
    [role, otherRole].flatMap((one) => nameOf(node, `Ultmt${one}`) ?? []),
  );
  const text = ultimate.length > 0 ? joined([words, ...ultimate]) : words;
  const remittance = only && (joined(remittances) ?? words);

  const ids = items
    .flatMap((item) => item.endToEndId ?? item.uetr ?? item.instructionId ?? [])
    .sort();
  const batches = items.flatMap((item) => item.batchId ?? item.fileMessageId ?? []).sort();
  return {
    units: String(units),
    day,
    valueDate: dayAt(entry, 'ValDt'),
    key: digestOf(
      reference ? [String(units), reference] : [String(units), ids, batches, counterparty, words],
    ),
    reference,
    counterparty,
    counterpartyAccount: ofOtherParty((node, one) => accountOf(node, one, ownNumber)),
    text,
    remittance: remittance === text ? undefined : remittance,
    endToEndId: only && tidy(idAt(only, 'Refs/EndToEndId')),
    ids: ids.length > 0 ? digestOf(ids) : undefined,
    reason: returned && sharedBy(items, ({ reasons }) => reasons[0]?.code),
    reasonText: only && returned?.reasonText,
  };
}

/** What all of an entry's transactions have in common. A batch has no one party. */
function sharedBy<Part>(
  parts: Part[],
  read: (part: Part) => string | undefined,
): string | undefined {
  const values = new Set(parts.map(read));
  return values.size === 1 ? tidy([...values][0]) : undefined;
}

function accountOf(transaction: XmlNode, role: string, ownNumber: string): string | undefined {
  const id = transaction.first(`RltdPties/${role}Acct/Id`);
  const iban = id?.text('IBAN');
  const number = iban ? plainNumber(iban) : (id?.text('Othr/Id') ?? id?.text('PrtryAcct/Id'));
  return number && plainNumber(number) !== ownNumber ? number : undefined;
}

/** From version 7 on, a party's name lies one level deeper. */
function nameOf(transaction: XmlNode, role: string): string | undefined {
  const party = transaction.first(`RltdPties/${role}`);
  return party?.text('Nm') ?? party?.text('Pty/Nm') ?? party?.text('Agt/FinInstnId/Nm');
}

function remittanceOf(transaction: XmlNode): string {
  const paths = ['Ustrd', 'Strd/CdtrRefInf/Ref', 'Strd/CdtrRefInf/CdtrRef', 'Strd/AddtlRmtInf'];
  const parts = transaction
    .all('RmtInf')
    .flatMap((node) => paths.flatMap((path) => node.all(path)));
  return parts.flatMap((part) => part.text() ?? []).join(' ');
}
