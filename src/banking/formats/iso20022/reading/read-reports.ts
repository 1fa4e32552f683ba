import { pack } from '../../../../platform/threads/packed.js';
import { UnreadableXml, readXml } from '../../../../platform/xml/read-xml.js';
import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import {
  type BankReport,
  REPORT_TYPES,
  type ReportItem,
  type ReportType,
} from '../../bank-report.js';
import { readAccounts } from './read-accounts.js';
import { returnItems } from './return-items.js';
import { statusItems } from './status-items.js';

// A message is known by its root element, as banks get namespaces wrong or leave them out.
const FORMATS: Record<ReportType, { root: string; read?: (root: XmlNode) => ReportItem[] }> = {
  'pain.002': { root: 'CstmrPmtStsRpt', read: statusItems },
  'pacs.002': { root: 'FIToFIPmtStsRpt', read: statusItems },
  'pacs.004': { root: 'PmtRtr', read: returnItems },
  'camt.052': { root: 'BkToCstmrAcctRpt' },
  'camt.053': { root: 'BkToCstmrStmt' },
  'camt.054': { root: 'BkToCstmrDbtCdtNtfctn' },
};

const OTHER_FORMATS: [name: string, start: RegExp][] = [
  ['MT940', /^\s*:(20|25|60F):/m],
  ['BAI2', /^\s*01,[^]*^02,/m],
];
const START_BYTES = 2048;
// Each costs a few queries, where an entry costs only a row.
const MAX_ACCOUNTS = 500;
const MAX_STATEMENTS = 10_000;

// More than a real message of 20 MiB can hold.
const MAX_ITEMS = 400_000;
const ITEM_ELEMENTS = new Set([
  'Ntry',
  'NtryDtls',
  'TxDtls',
  'TxInf',
  'TxInfAndSts',
  'OrgnlPmtInfAndSts',
  'OrgnlGrpInfAndSts',
]);

/** Every report in the bytes, in any version, prefix or envelope. Throws UnreadableXml if there is none. */
export function readReports(bytes: Buffer): [BankReport, ...BankReport[]] {
  refuseOtherFormats(bytes);
  const document = readXml(bytes);
  if (document.count(ITEM_ELEMENTS) > MAX_ITEMS) {
    throw new UnreadableXml(`has more than ${MAX_ITEMS} entries and transactions`);
  }
  if (document.count(new Set(['Stmt', 'Rpt', 'Ntfctn'])) > MAX_STATEMENTS) {
    throw new UnreadableXml(`has more than ${MAX_STATEMENTS} statements and advices`);
  }
  const reports = reportsUnder(document);
  if (reports.reduce((sum, report) => sum + accountsIn(report), 0) > MAX_ACCOUNTS) {
    throw new UnreadableXml(`speaks of more than ${MAX_ACCOUNTS} accounts`);
  }
  const [first, ...others] = reports;
  if (first) return [first, ...others];
  const found = document.name === 'Document' ? document.children[0] : document;
  throw new UnreadableXml(
    `holds no ${REPORT_TYPES.join(', ')} message; it starts with <${(found ?? document).name.slice(0, 60)}>`,
  );
}

function reportsUnder(node: XmlNode): BankReport[] {
  // Early versions name the root like "pain.002.001.02" or "BkToCstmrStmtV01".
  const name = node.name.replace(/(\.001\.|V)\d\d$/, '');
  const type = REPORT_TYPES.find((candidate) =>
    [candidate, FORMATS[candidate].root].includes(name),
  );
  if (!type) return node.children.flatMap(reportsUnder);
  const { read } = FORMATS[type];
  const messageId = node.text('GrpHdr/MsgId');
  return [
    { type, messageId, items: pack(read?.(node) ?? []), accounts: read ? [] : readAccounts(node) },
  ];
}

function accountsIn({ accounts }: BankReport): number {
  return new Set(accounts.map(({ number, asset }) => `${number} ${asset}`)).size;
}

function refuseOtherFormats(bytes: Buffer): void {
  const start = bytes.toString('utf8', 0, START_BYTES).trimStart();
  const [name] = OTHER_FORMATS.find(([, pattern]) => pattern.test(start)) ?? [];
  if (name && !start.startsWith('<')) {
    throw new UnreadableXml(
      `is in the ${name} format, which is not read. Ask the bank for camt.053`,
    );
  }
}
