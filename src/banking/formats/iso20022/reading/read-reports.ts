import { pack } from '../../../../platform/threads/packed.js';
import { UnreadableXml, readXmlDocuments } from '../../../../platform/xml/read-xml.js';
import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import {
  type BankReport,
  MAX_ITEMS,
  MAX_STATEMENTS,
  type ReportItem,
  type ReportType,
  UnreadableMessage,
} from '../../bank-report.js';
import { readAccounts } from './read-accounts.js';
import { returnItems } from './return-items.js';
import { statusItems } from './status-items.js';

// A message is known by its root element, as banks get namespaces wrong or leave them out.
const FORMATS: Record<
  Exclude<ReportType, 'mt940' | 'bai2'>,
  { root: string; read?: (root: XmlNode) => ReportItem[] }
> = {
  'pain.002': { root: 'CstmrPmtStsRpt', read: statusItems },
  'pacs.002': { root: 'FIToFIPmtStsRpt', read: statusItems },
  'pacs.004': { root: 'PmtRtr', read: returnItems },
  'camt.052': { root: 'BkToCstmrAcctRpt' },
  'camt.053': { root: 'BkToCstmrStmt' },
  'camt.054': { root: 'BkToCstmrDbtCdtNtfctn' },
};

const TYPES = Object.keys(FORMATS) as (keyof typeof FORMATS)[];
const ITEM_ELEMENTS = new Set([
  'Ntry',
  'NtryDtls',
  'TxDtls',
  'TxInf',
  'TxInfAndSts',
  'OrgnlPmtInfAndSts',
  'OrgnlGrpInfAndSts',
]);

const ACCOUNT_ELEMENTS = new Set(['Stmt', 'Rpt', 'Ntfctn']);

/** Every report of every document in the bytes, in any version, prefix or envelope. */
export function readIso20022(bytes: Buffer): [BankReport, ...BankReport[]] {
  const documents = documentsIn(bytes);
  const count = (names: Set<string>): number =>
    documents.reduce((sum, document) => sum + document.count(names), 0);
  if (count(ITEM_ELEMENTS) > MAX_ITEMS)
    throw new UnreadableMessage(`has more than ${MAX_ITEMS} entries and transactions`);
  if (count(ACCOUNT_ELEMENTS) > MAX_STATEMENTS)
    throw new UnreadableMessage(`has more than ${MAX_STATEMENTS} statements and advices`);

  const [first, ...others] = documents.flatMap((document, index) => {
    const reports = reportsUnder(document);
    // Some banks put a header before each document, with no envelope around the two.
    if (reports.length > 0 || document.name === 'AppHdr') return reports;
    const { name } = (document.name === 'Document' && document.children[0]) || document;
    const place = documents.length > 1 ? ` in its document ${index + 1}` : '';
    throw holdsNoReport(`${place}; it starts with <${name.slice(0, 60)}>`);
  });
  if (!first) throw holdsNoReport(', but only a header');
  return [first, ...others];
}

function documentsIn(bytes: Buffer): XmlNode[] {
  try {
    return readXmlDocuments(bytes);
  } catch (error) {
    throw error instanceof UnreadableXml ? new UnreadableMessage(error.message) : error;
  }
}

function holdsNoReport(detail: string): UnreadableMessage {
  return new UnreadableMessage(`holds no ${TYPES.join(', ')} message${detail}`);
}

function reportsUnder(node: XmlNode): BankReport[] {
  // Early versions name the root like "pain.002.001.02" or "BkToCstmrStmtV01".
  const name = node.name.replace(/(\.001\.|V)\d\d$/, '');
  const type = TYPES.find((candidate) => [candidate, FORMATS[candidate].root].includes(name));
  if (!type) return node.children.flatMap(reportsUnder);
  const { read } = FORMATS[type];
  const messageId = node.text('GrpHdr/MsgId');
  return [
    { type, messageId, items: pack(read?.(node) ?? []), accounts: read ? [] : readAccounts(node) },
  ];
}
