import { randomUUID } from 'node:crypto';

const tag = (name, content) => (content === undefined ? '' : `<${name}>${content}</${name}>`);
const amountTag = (name, amount, asset = 'EUR') =>
  amount === undefined ? '' : `<${name} Ccy="${asset}">${amount}</${name}>`;
// A reason in lower case stands for a proprietary one.
const reasonTag = (name, code) =>
  tag(name, code && tag('Rsn', tag(/[a-z]/.test(code) ? 'Prtry' : 'Cd', code)));

function message(type, root, content, messageId = randomUUID().slice(0, 30)) {
  const header = tag('GrpHdr', tag('MsgId', messageId) + tag('CreDtTm', '2027-01-04T09:00:00Z'));
  return `<?xml version="1.0" encoding="UTF-8"?><Document xmlns="urn:iso:std:iso:20022:tech:xsd:${type}">${tag(root, header + content)}</Document>`;
}

export const textsIn = (xml, name) =>
  [...xml.matchAll(new RegExp(`<${name}(?: [^>]*)?>([^<]*)<`, 'g'))].map((match) => match[1]);

/** Each transaction is a payment, or any of its ids, with a status and perhaps a reason. */
export function statusReport(
  transactions,
  { fileId, fileStatus, fileReason, batchId, batchStatus } = {},
) {
  const group =
    tag('OrgnlMsgId', fileId ?? 'UNKNOWN') +
    tag('OrgnlMsgNmId', 'pain.001.001.09') +
    tag('GrpSts', fileStatus) +
    reasonTag('StsRsnInf', fileReason);
  const rows = transactions.map(([ids, status, reason]) =>
    tag(
      'TxInfAndSts',
      tag('OrgnlInstrId', ids.instructionId) +
        tag('OrgnlEndToEndId', ids.endToEndId) +
        tag('OrgnlUETR', ids.uetr) +
        tag('TxSts', status) +
        reasonTag('StsRsnInf', reason),
    ),
  );
  const batch =
    tag('OrgnlPmtInfId', batchId ?? 'UNKNOWN') + tag('PmtInfSts', batchStatus) + rows.join('');
  return message(
    'pain.002.001.10',
    'CstmrPmtStsRpt',
    tag('OrgnlGrpInfAndSts', group) +
      (rows.length || batchStatus ? tag('OrgnlPmtInfAndSts', batch) : ''),
  );
}

export function paymentReturn({ endToEndId }, amount, returnId, asset = 'EUR') {
  const content =
    tag('RtrId', returnId) +
    tag('OrgnlEndToEndId', endToEndId) +
    amountTag('RtrdIntrBkSttlmAmt', amount, asset) +
    reasonTag('RtrRsnInf', 'AC04');
  return message('pacs.004.001.09', 'PmtRtr', tag('TxInf', content));
}

export function entry({
  endToEndId,
  batchId,
  amount,
  asset,
  side = 'DBIT',
  status = 'BOOK',
  reference,
  isReturn,
}) {
  const transaction =
    tag('Refs', tag('EndToEndId', endToEndId)) + (isReturn ? reasonTag('RtrInf', 'AC04') : '');
  const details = batchId ? tag('Btch', tag('PmtInfId', batchId)) : tag('TxDtls', transaction);
  return tag(
    'Ntry',
    amountTag('Amt', amount, asset) +
      tag('CdtDbtInd', side) +
      tag('Sts', tag('Cd', status)) +
      tag('AcctSvcrRef', reference) +
      tag('NtryDtls', details),
  );
}

export const returnEntry = ({ endToEndId }, amount, reference) =>
  entry({ endToEndId, amount, reference, side: 'CRDT', isReturn: true });
export const notification = (...entries) =>
  message('camt.054.001.08', 'BkToCstmrDbtCdtNtfctn', tag('Ntfctn', entries.join('')));
export const bankStatement = (entries) =>
  message('camt.053.001.08', 'BkToCstmrStmt', tag('Stmt', entries.join('')));
