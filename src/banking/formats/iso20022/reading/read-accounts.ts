import type { Money } from '../../../../money/amounts.js';
import { findAsset } from '../../../../money/assets.js';
import { Packer } from '../../../../platform/threads/packed.js';
import { UnreadableXml } from '../../../../platform/xml/read-xml.js';
import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import type { AccountReport, ReportedEntry } from '../../bank-report.js';
import { bookedEntry } from './booked-entry.js';
import { dayAt, shortened, signedMoney } from './camt-values.js';
import { codeAt } from './report-fields.js';
import { StatementTally } from './statement-facts.js';
import { entryItems } from './statement-items.js';

const BOOKED_BALANCES = ['OPBD', 'PRCD', 'CLBD'];
const MAX_NUMBER_LENGTH = 64;

interface Part {
  entries: Packer<ReportedEntry>;
  tally: StatementTally;
}

/** Reads camt.052, camt.053 and camt.054. */
export function readAccounts(message: XmlNode): AccountReport[] {
  return ['Stmt', 'Rpt', 'Ntfctn'].flatMap((name) =>
    message
      .all(name)
      .flatMap((node, index) => new AccountReader(message, node, `${name} ${index + 1}`).read()),
  );
}

/** Reads one `Stmt`, `Rpt` or `Ntfctn`. Currencies are never added up, so each gets a report of its own. */
class AccountReader {
  private readonly parts = new Map<string | undefined, Part>();
  private readonly balances: XmlNode[];
  private readonly isStatement: boolean;
  private readonly statedAsset: string | undefined;
  private readonly usualAsset: string | undefined;
  private readonly day: string;

  constructor(
    message: XmlNode,
    private readonly node: XmlNode,
    private readonly place: string,
  ) {
    this.balances = node.all('Bal');
    const closing = this.balances.findLast((balance) => codeOf(balance) === 'CLBD');
    this.isStatement = node.name === 'Stmt' || (node.name === 'Rpt' && closing !== undefined);
    this.statedAsset = findAsset(codeAt(node, 'Acct/Ccy'))?.code;
    const currency = (node.first('Bal/Amt') ?? node.first('Ntry/Amt'))?.attribute('Ccy');
    this.usualAsset = this.statedAsset ?? findAsset(currency?.toUpperCase())?.code;
    this.day =
      dayAt(closing, 'Dt') ??
      dayAt(node, 'FrToDt/ToDtTm', 'CreDtTm') ??
      dayAt(message, 'GrpHdr/CreDtTm') ??
      new Date().toISOString().slice(0, 10);
  }

  read(): AccountReport[] {
    const { node, isStatement } = this;
    if (isStatement) this.balances.forEach((balance, index) => this.readBalance(balance, index));
    node.all('Ntry').forEach((entry, index) => this.readEntry(entry, index));
    if (isStatement && this.parts.size === 0 && this.usualAsset) this.part(this.usualAsset);

    const written = ['IBAN', 'Othr/Id', 'PrtryAcct/Id', 'BBAN'].map((path) =>
      node.text(`Acct/Id/${path}`),
    );
    const number = shortened(plainNumber(written.find(Boolean) ?? ''), MAX_NUMBER_LENGTH);
    return [...this.parts].map(([asset, { entries, tally }]) => ({
      number,
      asset,
      isAssetStated: asset !== undefined && asset === this.statedAsset,
      entries: entries.finish(),
      statement: isStatement && asset ? tally.facts(node, this.day) : undefined,
    }));
  }

  private readBalance(balance: XmlNode, index: number): void {
    const code = codeOf(balance);
    if (!BOOKED_BALANCES.includes(code)) return;
    const money = signedMoney(balance, this.usualAsset);
    if (typeof money === 'string') throw this.unreadable(`Bal ${index + 1}`, money);
    this.part(money.asset).tally.addBalance({
      code,
      units: money.units,
      day: dayAt(balance, 'Dt'),
    });
  }

  private readEntry(entry: XmlNode, index: number): void {
    const written = codeAt(entry, 'Sts/Cd') ?? codeAt(entry, 'Sts/Prtry') ?? codeAt(entry, 'Sts');
    // What stands in a statement with no status is part of its balance.
    const status = written ?? (this.isStatement ? 'BOOK' : undefined);
    const ownDay = dayAt(entry, 'BookgDt', 'ValDt');
    const items = entryItems(entry, { status, day: ownDay, currency: this.usualAsset });
    const money: Money | string | undefined =
      status === 'BOOK' ? signedMoney(entry, this.usualAsset) : undefined;
    if (typeof money === 'object') {
      const booked = bookedEntry(entry, money.units, ownDay ?? this.day, items);
      const { entries, tally } = this.part(money.asset);
      if (this.isStatement) tally.addLine(booked);
      return entries.add({ items, booked });
    }
    // An advice makes no line, so any number will do for it: a doubtful one flags its payment.
    const hasNumber = items.some(({ amount }) => /^-?[\d.]+$/.test(amount?.value ?? ''));
    if (money && (this.isStatement || !hasNumber))
      throw this.unreadable(`Ntry ${index + 1}`, money);
    this.part(this.usualAsset).entries.add({ items });
  }

  private part(asset: string | undefined): Part {
    const part = this.parts.get(asset) ?? { entries: new Packer(), tally: new StatementTally() };
    this.parts.set(asset, part);
    return part;
  }

  private unreadable(element: string, fault: string): UnreadableXml {
    return new UnreadableXml(`has no readable amount in ${element} of ${this.place}: it ${fault}`);
  }
}

/** An account's number without the spaces and marks that banks and people put in it. */
export function plainNumber(number: string): string {
  return number.toUpperCase().replace(/[^A-Z0-9]/g, '');
}

/** The first version of the schemas has no `CdOrPrtry`. */
function codeOf(balance: XmlNode): string {
  const type = balance.first('Tp/CdOrPrtry') ?? balance.first('Tp');
  return codeAt(type, 'Cd') ?? codeAt(type, 'Prtry') ?? '';
}
