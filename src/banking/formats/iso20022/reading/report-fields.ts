import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import type { Reason, ReportItem, ReportedAmount } from '../../bank-report.js';
import { idOf } from '../../bank-text.js';

const MAX_REASONS = 20;
const MAX_REASON_TEXT_LENGTH = 500;

type Ids = Pick<ReportItem, 'endToEndId' | 'uetr' | 'instructionId'>;

export function codeAt(node: XmlNode | undefined, path: string): string | undefined {
  return node?.text(path)?.toUpperCase();
}

export function idAt(node: XmlNode | undefined, path: string): string | undefined {
  return idOf(node?.text(path));
}

/** Reports about a payment prefix these names with `Orgnl`; statements group them under `Refs/`. */
export function idsAt(node: XmlNode | undefined, prefix: 'Orgnl' | 'Refs/'): Ids {
  return {
    endToEndId: idAt(node, `${prefix}EndToEndId`),
    uetr: idAt(node, `${prefix}UETR`),
    instructionId: idAt(node, `${prefix}InstrId`),
  };
}

export function hasId({ endToEndId, uetr, instructionId }: Ids): boolean {
  return (endToEndId ?? uetr ?? instructionId) !== undefined;
}

/** The amount at the first of the paths that has one. */
export function amountAt(
  node: XmlNode | undefined,
  ...paths: string[]
): ReportedAmount | undefined {
  for (const path of paths) {
    const element = node?.first(path);
    const value = element?.text()?.replace(/^\+/, '');
    if (value) return { value, currency: element?.attribute('Ccy')?.toUpperCase() };
  }
  return undefined;
}

/** Early versions of the schemas name the element after what it explains. */
export function reasonsAt(node: XmlNode | undefined, path: string): Reason[] {
  if (!node?.first(path)) return [];
  const reasons = node.all(path).flatMap((info): Reason[] => {
    const reason = info.first('Rsn') ?? info.first('StsRsn') ?? info.first('RtrRsn');
    const [code, proprietary] = [codeAt(reason, 'Cd'), reason?.text('Prtry')];
    if (code) return [{ code, isProprietary: false }];
    return proprietary ? [{ code: proprietary, isProprietary: true }] : [];
  });
  return distinct(reasons);
}

/** A long text comes in several elements. It is handed down to every transaction, so it is bounded. */
export function reasonTextAt(node: XmlNode | undefined, path: string): string | undefined {
  if (!node?.first(path)) return undefined;
  const parts = node.all(`${path}/AddtlInf`).flatMap((part) => part.text() ?? []);
  const text = parts.join(' ').slice(0, MAX_REASON_TEXT_LENGTH);
  // Half of a character that was cut in two could not be stored.
  return text.replace(/\p{Surrogate}$/u, '') || undefined;
}

/** Reasons are handed down to every transaction, so their number is bounded. */
export function distinct(reasons: Reason[]): Reason[] {
  return [...new Map(reasons.map((reason) => [reason.code, reason])).values()].slice(
    0,
    MAX_REASONS,
  );
}
