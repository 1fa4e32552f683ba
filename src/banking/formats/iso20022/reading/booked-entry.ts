import { normalised } from '../../../../platform/validation/normalised.js';
import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import type { BookedEntry, ReportItem } from '../../bank-report.js';
import { digestOf, shortened } from './camt-values.js';
import { idAt } from './report-fields.js';

// A batch of thousands has as many texts. The message itself is kept whole.
const MAX_TEXT_LENGTH = 2000;
const MAX_NAME_LENGTH = 255;

/** Describes a booked `Ntry`, whose amount, day and items have been read. */
export function bookedEntry(
  entry: XmlNode,
  units: bigint,
  day: string,
  items: ReportItem[],
): BookedEntry {
  const transactions = [...entry.all('NtryDtls/TxDtls'), ...entry.all('TxDtls')];
  const only = transactions.length === 1 ? transactions[0] : undefined;
  const reference = tidy(
    idAt(entry, 'AcctSvcrRef') ?? idAt(only, 'Refs/AcctSvcrRef'),
    MAX_NAME_LENGTH,
  );
  const goesBack = items[0]?.kind === 'return';
  const counterparty = counterpartyOf(transactions, units < 0n || goesBack);

  const remittances = transactions.map(remittanceOf);
  const notes = transactions.map((transaction) => transaction.text('AddtlTxInf'));
  const text = joined([...remittances, ...notes, entry.text('AddtlNtryInf')]);
  const remittance = only && joined(remittances);

  const ids = items
    .flatMap((item) => item.endToEndId ?? item.uetr ?? item.instructionId ?? [])
    .sort();
  const batches = items.flatMap((item) => item.batchId ?? item.fileMessageId ?? []).sort();
  return {
    units: String(units),
    day,
    key: digestOf(
      reference ? [String(units), reference] : [String(units), ids, batches, counterparty, text],
    ),
    reference,
    counterparty,
    text,
    remittance: remittance === text ? undefined : remittance,
    endToEndId: only && tidy(idAt(only, 'Refs/EndToEndId'), MAX_NAME_LENGTH),
    ids: ids.length > 0 ? digestOf(ids) : undefined,
  };
}

/** Some banks name only the other party, and not always in the role that it had. A batch has none. */
function counterpartyOf(transactions: XmlNode[], wasPaid: boolean): string | undefined {
  const [role, otherRole] = wasPaid ? ['Cdtr', 'Dbtr'] : ['Dbtr', 'Cdtr'];
  const names = new Set(transactions.map((node) => nameOf(node, role) ?? nameOf(node, otherRole)));
  return names.size === 1 ? tidy([...names][0], MAX_NAME_LENGTH) : undefined;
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

function joined(parts: (string | undefined)[]): string | undefined {
  return tidy([...new Set(parts)].filter(Boolean).join(' '), MAX_TEXT_LENGTH);
}

/** Banks pad and wrap text, and not the same way in each message. */
function tidy(text: string | undefined, maxLength: number): string | undefined {
  return (text && shortened(normalised(text.replace(/\s+/g, ' ')), maxLength)) || undefined;
}
