import type { Header } from './find-header.js';
import { headerKey } from './known-headers.js';

/** What a column can say besides a payment's own fields. */
const HEADERS = {
  hold: `hold, on hold, held, hold payment, payment hold, block, blocked, payment block, payment blocked, do not pay, stop payment,
    Zahlsperre, Zahlungssperre, Sperre, gesperrt, Sperrkennzeichen, bloqué, blocage, blocage de paiement, geblokkeerd, blokkade, betaalblokkade,
    hold reason, block reason, Sperrgrund, paid, already paid, cancelled, canceled, rejected, disputed, void, voided,
    bezahlt, storniert, abgelehnt, payé, annulé, betaald, geannuleerd`,
  release: 'pay, to pay, approved, released, Freigabe, freigegeben, zahlen, approuvé, goedgekeurd',
  side: `debit/credit, credit/debit, debit or credit, debit/credit indicator, D/C, C/D, Dr/Cr, Cr/Dr, Soll/Haben, Soll/Haben-Kennzeichen, S/H,
    débit/crédit, sens, debet/credit, af/bij`,
  status: 'status, payment status, type, document type, Zahlstatus, Belegart, Art, statut, soort',
  executionDate: `execution date, requested execution date, Ausführungsdatum, Ausführungstag, Ausführungstermin, date d'exécution, uitvoerdatum, uitvoeringsdatum`,
  account: `paying account, debit account, debit IBAN, debtor account, debtor IBAN, payer IBAN, from account, Auftraggeberkonto, Auftraggeber IBAN,
    IBAN Auftraggeber, Belastungskonto, compte à débiter, IBAN du donneur d'ordre, rekening opdrachtgever`,
};

export interface TermColumn {
  term: keyof typeof HEADERS;
  header: string;
  column: number;
}

const TERM_BY_KEY = new Map(
  Object.entries(HEADERS).flatMap(([term, headers]) =>
    headers.split(',').map((header) => [headerKey(header), term as TermColumn['term']] as const),
  ),
);

/** Whether a text is one of the words that head a hold column. */
export function saysHold(text: string): boolean {
  return TERM_BY_KEY.get(headerKey(text)) === 'hold';
}

/** Among the columns that hold no field, and that the caller has not left out. */
export function termColumnsOf({ texts, ignored }: Header, used: number[]): TermColumn[] {
  return texts.flatMap((header, column) => {
    const term = TERM_BY_KEY.get(headerKey(header));
    return term && !used.includes(column) && !ignored.includes(column)
      ? { term, header, column }
      : [];
  });
}
