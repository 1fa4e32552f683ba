import { toUnits } from '../../money/amounts.js';
import type { PaymentView } from '../../payments/payments.views.js';
import { type StatementEntry, simulatedMessage, writeStatement } from '../statement-xml.js';
import { type Company, HOLDING } from './sample-companies.js';

export type SampleEntry = Omit<StatementEntry, 'reference'>;

export const capitalReference = ({ account }: Company): string => `capital-${account}`;

export function debitOf(payment: PaymentView): SampleEntry {
  const { asset, amount, beneficiary, remittance, endToEndId } = payment;
  return {
    units: -toUnits(amount, asset),
    party: beneficiary.name,
    text: remittance ?? '',
    endToEndId,
  };
}

/** Beside plain debits, it leaves work: a second debit, one with no id, one that falls short, receipts and a fee. */
export function holdingEntries(invoices: PaymentView[]): SampleEntry[] {
  const euros = (amount: string): bigint => toUnits(amount, HOLDING.asset);
  const paid = invoices.map(debitOf);
  const [, unnamed, short] = paid.splice(-3) as [rejected: SampleEntry, SampleEntry, SampleEntry];
  return [
    ...paid,
    ...paid.slice(-1),
    { units: euros('36890.00'), party: 'Example Retail AG', text: 'Your invoice 9001' },
    { units: euros('8240.75'), party: 'Example Stores GmbH', text: 'Invoices 9004 and 9007' },
    { units: -euros('42.50'), party: 'Simulated Bank', text: 'Account fee' },
    { ...short, units: -euros('1257.50') },
    { ...unnamed, endToEndId: undefined },
  ];
}

/** Writes a company's statements, each of which opens with the last one's closing balance. */
export class SampleBankAccount {
  private balance = 0n;
  private entryCount = 0;

  constructor(private readonly company: Company) {}

  statement(day: string, entries: SampleEntry[]): string {
    const [{ account, asset, bank }, opening] = [this.company, this.balance];
    this.balance = entries.reduce((sum, { units }) => sum + units, opening);
    return writeStatement({
      messageId: `${account}-${day}`,
      number: bank.IBAN ?? bank.accountNumber ?? '',
      asset,
      day,
      opening,
      entries: entries.map((entry) => ({ ...entry, reference: `SAMPLE-${++this.entryCount}` })),
    });
  }
}

export const CARD_FEE: SampleEntry = { units: -1200n, party: 'Simulated Bank', text: 'Card fee' };

/** Of a savings account that nobody has added. */
export function unassignedStatement(day: string): string {
  const entries = [
    { units: 31_25n, reference: 'SAMPLE-1', party: 'Simulated Bank', text: 'Interest' },
  ];
  return writeStatement({
    messageId: 'savings',
    number: '4711',
    asset: HOLDING.asset,
    day,
    opening: 0n,
    entries,
  });
}

/** The refusal of a payment that was typed into the bank's portal, and so matches none here. */
export function unmatchedReport(): string {
  const CstmrPmtStsRpt = {
    GrpHdr: { MsgId: 'SAMPLE-PORTAL', CreDtTm: new Date().toISOString() },
    OrgnlGrpInfAndSts: { OrgnlMsgId: 'PORTAL', OrgnlMsgNmId: 'pain.001.001.09' },
    OrgnlPmtInfAndSts: {
      OrgnlPmtInfId: 'PORTAL',
      TxInfAndSts: {
        OrgnlEndToEndId: 'PORTAL-0815',
        TxSts: 'RJCT',
        StsRsnInf: { Rsn: { Cd: 'AC04' } },
      },
    },
  };
  return simulatedMessage('pain.002.001.10', { CstmrPmtStsRpt });
}
