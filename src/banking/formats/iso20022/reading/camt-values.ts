import { MAX_AMOUNT_DIGITS, type Money, hasMoreDigitsThan } from '../../../../money/amounts.js';
import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import { exactMoney } from '../../bank-report.js';
import { quoted } from '../../bank-text.js';
import { amountAt, codeAt } from './report-fields.js';

const DAY = /^([1-9]\d{3})-?(\d\d)-?(\d\d)/;

/** The `Amt` of an entry or a balance, negative for a debit; or else what is wrong with it. */
export function signedMoney(node: XmlNode, accountCurrency: string | undefined): Money | string {
  const written = amountAt(node, 'Amt');
  if (!written) return 'has no Amt';
  const currency = written.currency ?? accountCurrency;
  if (!currency) return 'has an Amt with no currency';
  const money = exactMoney({ value: written.value.replace(/^-/, ''), currency });
  if (!money || hasMoreDigitsThan(MAX_AMOUNT_DIGITS, money)) {
    return `has the Amt ${quoted(`${currency} ${written.value}`)}, which is no exact amount of a known currency`;
  }
  const side = codeAt(node, 'CdtDbtInd');
  if (side === 'DBIT' || written.value.startsWith('-')) return { ...money, units: -money.units };
  return side === 'CRDT' || money.units === 0n ? money : 'has no CdtDbtInd of DBIT or CRDT';
}

/** The first real date at any of the paths. That of a time is the bank's own, whatever its zone. */
export function dayAt(node: XmlNode | undefined, ...paths: string[]): string | undefined {
  for (const path of paths) {
    const element = node?.first(path);
    const text = element?.text('Dt') ?? element?.text('DtTm') ?? element?.text() ?? '';
    const day = DAY.exec(text)?.slice(1).join('-');
    if (day && new Date(day).getUTCDate() === Number(day.slice(-2))) return day;
  }
  return undefined;
}
