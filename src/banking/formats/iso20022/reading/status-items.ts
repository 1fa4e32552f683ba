import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import type { ReportItem } from '../../bank-report.js';
import {
  amountAt,
  codeAt,
  distinct,
  hasId,
  idAt,
  idsAt,
  reasonTextAt,
  reasonsAt,
} from './report-fields.js';

type Verdict = Pick<ReportItem, 'status' | 'reasons' | 'reasonText' | 'nearbyReasons'>;
const NO_VERDICT: Verdict = { reasons: [] };

/** Reads pain.002 and pacs.002, finest items first: transactions, then batches, then files. */
export function statusItems(report: XmlNode): ReportItem[] {
  const files = report.all('OrgnlGrpInfAndSts').map((group): ReportItem => {
    const fileMessageId = idAt(group, 'OrgnlMsgId');
    return {
      scope: 'file',
      kind: 'status',
      fileMessageId,
      original: originalOf(group),
      ...verdictOf(group, 'GrpSts', NO_VERDICT),
    };
  });
  const byMessageId = new Map(files.map((file) => [file.fileMessageId, file]));
  const fileOf = (node: XmlNode): Verdict => {
    const id = idAt(node, 'OrgnlGrpInf/OrgnlMsgId');
    return byMessageId.get(id) ?? (!id && files.length === 1 ? files[0] : undefined) ?? NO_VERDICT;
  };

  const transactions = report.all('TxInfAndSts').map((node) => transaction(node, fileOf(node)));
  const batches: ReportItem[] = [];
  for (const batch of report.all('OrgnlPmtInfAndSts')) {
    const verdict = verdictOf(batch, 'PmtInfSts', fileOf(batch));
    const listed = batch.all('TxInfAndSts');
    for (const node of listed) transactions.push(transaction(node, verdict));
    if (!batch.text('PmtInfSts') && !batch.first('StsRsnInf')) continue;
    const batchId = idAt(batch, 'OrgnlPmtInfId');
    batches.push({
      scope: 'batch',
      kind: 'status',
      isSummary: listed.length > 0,
      batchId,
      original: originalOf(batch) ?? files[0]?.original,
      ...verdict,
    });
  }

  const isSummary = transactions.length + batches.length > 0;
  const stated = files
    .filter(({ status }) => status !== undefined || !isSummary)
    .map((file) => ({ ...file, isSummary }));
  // What is said of something unnamed may be about any payment that a batch or a file covers.
  const unnamed = [...transactions, ...batches].filter((item) => !hasId(item) && !item.batchId);
  const stray = distinct(unnamed.flatMap(({ reasons }) => reasons));
  const wider = [...batches, ...stated].map((item) => ({
    ...item,
    nearbyReasons: [...(item.nearbyReasons ?? []), ...stray],
  }));
  return [...transactions, ...wider];
}

function originalOf(node: XmlNode): ReportItem['original'] {
  const [count, sum] = [node.text('OrgnlNbOfTxs'), node.text('OrgnlCtrlSum')];
  return (count ?? sum) ? { count, sum } : undefined;
}

function transaction(node: XmlNode, inherited: Verdict): ReportItem {
  return {
    scope: 'transaction',
    kind: 'status',
    ...idsAt(node, 'Orgnl'),
    ...verdictOf(node, 'TxSts', inherited),
    amount: amountAt(node, 'OrgnlTxRef/Amt/InstdAmt', 'OrgnlTxRef/IntrBkSttlmAmt'),
  };
}

/** A bank may give the status or the reason once, higher up, for all that is below. */
function verdictOf(node: XmlNode, statusPath: string, inherited: Verdict): Verdict {
  const status = codeAt(node, statusPath) ?? inherited.status;
  const reasons = reasonsAt(node, 'StsRsnInf');
  const inheritsReasons = reasons.length === 0 && status === inherited.status;
  const nearbyReasons = [...inherited.reasons, ...(inherited.nearbyReasons ?? [])];
  const reasonText =
    reasonTextAt(node, 'StsRsnInf') ?? (inheritsReasons ? inherited.reasonText : undefined);
  return {
    status,
    reasons: inheritsReasons ? inherited.reasons : reasons,
    reasonText,
    nearbyReasons,
  };
}
