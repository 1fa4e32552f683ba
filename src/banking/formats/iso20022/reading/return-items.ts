import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import type { ReportItem } from '../../bank-report.js';
import { dayAt } from './camt-values.js';
import { amountAt, idAt, idsAt, reasonTextAt, reasonsAt } from './report-fields.js';

/** Reads pacs.004. */
export function returnItems(report: XmlNode): ReportItem[] {
  const groupDate = dayAt(report, 'GrpHdr/IntrBkSttlmDt');
  const groupReasons = reasonsAt(report, 'OrgnlGrpInf/RtrRsnInf');
  const groupText = reasonTextAt(report, 'OrgnlGrpInf/RtrRsnInf');
  const items = report.all('TxInf').map((node): ReportItem => {
    const reasons = reasonsAt(node, 'RtrRsnInf');
    return {
      scope: 'transaction',
      kind: 'return',
      ...idsAt(node, 'Orgnl'),
      reasons: reasons.length > 0 ? reasons : groupReasons,
      reasonText: reasonTextAt(node, 'RtrRsnInf') ?? (reasons.length > 0 ? undefined : groupText),
      amount: amountAt(node, 'RtrdIntrBkSttlmAmt', 'RtrdInstdAmt'),
      returnId: idAt(node, 'RtrId'),
      date: dayAt(node, 'IntrBkSttlmDt') ?? groupDate,
    };
  });
  if (items.length > 0) return items;
  // A whole group came back. With no payment named, an operator must say which it is.
  const amount = amountAt(report, 'GrpHdr/TtlRtrdIntrBkSttlmAmt');
  return [
    {
      scope: 'transaction',
      kind: 'return',
      reasons: groupReasons,
      reasonText: groupText,
      amount,
      date: groupDate,
    },
  ];
}
