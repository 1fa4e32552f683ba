import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import {
  ACCEPTED_STATUSES,
  REJECTED_STATUSES,
  type ReportItem,
  SETTLED_STATUSES,
  UNVERIFIED_STATUSES,
} from '../../bank-report.js';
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

type Status = Pick<ReportItem, 'status' | 'reasons' | 'reasonText' | 'nearbyReasons'>;
const NO_STATUS: Status = { reasons: [] };

const GOING_ON = new Set<string | undefined>([
  ...ACCEPTED_STATUSES,
  ...SETTLED_STATUSES,
  'PDNG',
  'RCVD',
]);
const SETTLED = new Set<string | undefined>(SETTLED_STATUSES);
const REJECTED = new Set<string | undefined>(REJECTED_STATUSES);
const UNVERIFIED = new Set<string | undefined>(UNVERIFIED_STATUSES);

/** A batch or a file, with what the report shows of the payments in it. */
interface Group {
  item: ReportItem;
  node: XmlNode;
  listed: ReportItem[];
  /** Its batches. */
  parts: Group[];
}

/** Reads pain.002 and pacs.002, finest items first: transactions, then batches, then files. */
export function statusItems(report: XmlNode): ReportItem[] {
  const files = report.all('OrgnlGrpInfAndSts').map((node): Group => {
    const fileMessageId = idAt(node, 'OrgnlMsgId');
    const item = {
      scope: 'file',
      kind: 'status',
      fileMessageId,
      original: originalOf(node),
    } as const;
    return {
      node,
      item: { ...item, ...statusOf(node, 'GrpSts', NO_STATUS) },
      listed: [],
      parts: [],
    };
  });
  const byMessageId = new Map(files.map((file) => [file.item.fileMessageId, file]));
  const fileOf = (node: XmlNode): Group | undefined => {
    const id = idAt(node, 'OrgnlGrpInf/OrgnlMsgId');
    return byMessageId.get(id) ?? (!id && files.length === 1 ? files[0] : undefined);
  };

  const transactions: ReportItem[] = [];
  const list = (node: XmlNode, group: Group | undefined): void => {
    const item = transaction(node, group?.item ?? NO_STATUS);
    transactions.push(item);
    group?.listed.push(item);
  };
  for (const node of report.all('TxInfAndSts')) list(node, fileOf(node));
  const batches = report.all('OrgnlPmtInfAndSts').map((node): Group => {
    const file = fileOf(node);
    const item: ReportItem = {
      scope: 'batch',
      kind: 'status',
      isSummary: node.first('TxInfAndSts') !== undefined,
      batchId: idAt(node, 'OrgnlPmtInfId'),
      original: originalOf(node) ?? files[0]?.item.original,
      ...statusOf(node, 'PmtInfSts', file?.item ?? NO_STATUS),
    };
    const batch = { node, item, listed: [], parts: [] };
    file?.parts.push(batch);
    for (const listed of node.all('TxInfAndSts')) list(listed, batch);
    return batch;
  });

  const withAccepted = new Set(files.filter((file) => shown(file, GOING_ON) > 0));
  const statedBatches = batches
    .filter(({ node }) => node.text('PmtInfSts') ?? node.first('StsRsnInf'))
    .map((batch) => {
      const file = fileOf(batch.node);
      // A file that is partly accepted may have lost only the payments that are listed.
      const isPartial = file?.item.status === 'PART' && batch.listed.length > 0;
      return qualified(batch, isPartial || (file !== undefined && withAccepted.has(file)));
    });
  const isSummary = transactions.length + statedBatches.length > 0;
  const statedFiles = files
    .filter(({ item }) => item.status !== undefined || !isSummary)
    .map((file) => ({ ...qualified(file, false), isSummary }));
  // What is said of something unnamed may be about any payment that a batch or a file covers.
  const unnamed = [...transactions, ...statedBatches].filter(
    (item) => !hasId(item) && !item.batchId,
  );
  const ofUnnamed = distinct(unnamed.flatMap(({ reasons }) => reasons));
  const wider = [...statedBatches, ...statedFiles].map((item) => ({
    ...item,
    nearbyReasons: [...(item.nearbyReasons ?? []), ...ofUnnamed],
  }));
  return [...transactions, ...wider];
}

/** The status of a batch or a file, with what the rest of the report says against taking it for all. */
function qualified(group: Group, hasFileAccepted: boolean): ReportItem {
  const { item } = group;
  const listed = [group, ...group.parts].flatMap((part) => part.listed);
  if (REJECTED.has(item.status)) {
    const showsAccepted =
      shown(group, GOING_ON) > 0 ? 'within' : hasFileAccepted ? 'inFile' : undefined;
    const ofListed = distinct(listed.flatMap(({ reasons }) => reasons));
    return { ...item, showsAccepted, nearbyReasons: [...(item.nearbyReasons ?? []), ...ofListed] };
  }
  if (SETTLED.has(item.status))
    return { ...item, rejectedCount: shown(group, REJECTED) || undefined };
  if (!UNVERIFIED.has(item.status)) return item;
  const mismatches = listed.filter((one) => UNVERIFIED.has(one.status) && hasId(one)).length;
  return { ...item, isOfListedOnly: mismatches > 0 && mismatches >= shown(group, UNVERIFIED) };
}

/** How many payments of a batch or a file have one of the statuses, at least, by its counts or its lists. */
function shown({ node, listed, parts }: Group, statuses: ReadonlySet<string | undefined>): number {
  const counted = node
    .all('NbOfTxsPerSts')
    .filter((count) => statuses.has(codeAt(count, 'DtldSts')))
    .reduce((sum, count) => sum + (Number(count.text('DtldNbOfTxs')) || 0), 0);
  const inParts = parts.reduce(
    (sum, part) => sum + Math.max(shown(part, statuses), Number(statuses.has(part.item.status))),
    0,
  );
  return Math.max(counted, inParts + listed.filter(({ status }) => statuses.has(status)).length);
}

function originalOf(node: XmlNode): ReportItem['original'] {
  const [count, sum] = [node.text('OrgnlNbOfTxs'), node.text('OrgnlCtrlSum')];
  return (count ?? sum) ? { count, sum } : undefined;
}

function transaction(node: XmlNode, inherited: Status): ReportItem {
  return {
    scope: 'transaction',
    kind: 'status',
    ...idsAt(node, 'Orgnl'),
    ...statusOf(node, 'TxSts', inherited),
    amount: amountAt(node, 'OrgnlTxRef/Amt/InstdAmt', 'OrgnlTxRef/IntrBkSttlmAmt'),
  };
}

/** A bank may give the status or the reason once, higher up, for all that is below. */
function statusOf(node: XmlNode, statusPath: string, inherited: Status): Status {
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
