import { normalised } from '../../platform/validation/normalised.js';
import { currenciesOf, currencyMarksIn } from '../currency-marks.js';
import { FIELDS, type FieldName } from '../fields.js';

// English, German, French and Dutch, a line or two each. Case, accents and punctuation do not count.
// Words such as "net" and "gross" are left out on purpose: only the caller knows which one is due.
const HEADERS: Record<FieldName, string> = {
  name: `beneficiary, beneficiary name, payee, payee name, recipient, recipient name, creditor,
    creditor name, supplier, supplier name, vendor, vendor name, account holder, account name,
    account holder name, employee, employee name, full name,
    Empfänger, Empfängername, Name des Empfängers, Name Empfänger, Zahlungsempfänger, Begünstigter,
    Name des Begünstigten, Kontoinhaber, Lieferant, Lieferantenname, Kreditor, Mitarbeiter,
    nom, bénéficiaire, nom du bénéficiaire, nom bénéficiaire, destinataire, fournisseur, créancier,
    titulaire, titulaire du compte, raison sociale,
    naam, begunstigde, naam begunstigde, ontvanger, naam ontvanger, leverancier, crediteur,
    rekeninghouder, naam rekeninghouder, tenaamstelling, ten name van`,
  amount: `amt, payment amount, transfer amount, amount due, amount to pay, amount payable, to pay,
    total, total amount, sum,
    Betrag, Zahlbetrag, Zahlungsbetrag, Überweisungsbetrag, Auszahlungsbetrag, Gesamtbetrag,
    zu zahlen, Summe,
    montant, montant à payer, montant du virement, montant total, net à payer, à payer, somme,
    bedrag, te betalen, te betalen bedrag, totaal, totaalbedrag`,
  currency: `ccy, cur, curr, currency code, payment currency, asset,
    Währung, Währungscode, Whg, WKZ,
    devise, code devise, monnaie,
    valuta, valutacode, munt, muntsoort, munteenheid`,
  IBAN: `IBAN number, IBAN no, beneficiary IBAN, payee IBAN, recipient IBAN, creditor IBAN,
    IBAN Nr, IBAN Nummer, Empfänger IBAN, IBAN Empfänger, IBAN des Empfängers,
    IBAN du bénéficiaire, IBAN bénéficiaire, numéro IBAN, code IBAN,
    IBAN begunstigde, IBAN ontvanger, IBAN rekeningnummer`,
  BIC: `SWIFT, BIC code, SWIFT code, SWIFT BIC, BIC SWIFT, SWIFT BIC code, BIC SWIFT code,
    beneficiary BIC, payee BIC, recipient BIC, creditor BIC,
    Empfänger BIC, BIC Empfänger, BIC des Empfängers,
    code BIC, code SWIFT, BIC du bénéficiaire, BIC bénéficiaire,
    BIC begunstigde, BIC ontvanger`,
  accountNumber: `account, account no, account nr, acct no, acc no, a/c no, bank account,
    bank account number, beneficiary account, beneficiary account number, payee account,
    Konto, Kontonummer, Kontonr,
    compte, numéro de compte, no de compte, n° de compte, n° compte, compte bancaire,
    rekening, rekeningnummer, rekeningnr, bankrekening, bankrekeningnummer, tegenrekening`,
  sortCode: 'bank sort code, sorting code',
  routingNumber: 'routing, routing no, ABA, ABA number, ABA routing number',
  accountType: 'bank account type, type of account',
  state: 'province, region, state/province, Bundesland, Kanton, provincie',
  remittance: `remittance information, remittance info, reference, ref, payment reference,
    description, payment details, message, memo, narrative,
    Verwendungszweck, Zweck, Zahlungsgrund, Zahlungszweck, Referenz, Mitteilung, Betreff,
    libellé, motif, motif du paiement, motif du virement, communication, référence du paiement,
    omschrijving, mededeling, referentie, kenmerk, betalingskenmerk`,
  creditorReference: `creditor ref, structured reference, RF reference, QR reference,
    Zahlungsreferenz, Gläubigerreferenz, strukturierte Referenz, RF Referenz, QR Referenz,
    référence créancier, référence du créancier, référence structurée, référence QR,
    gestructureerde referentie`,
  purpose: 'purpose code, Zweckcode, code motif, doelcode',
  street: `address, street address, address line 1,
    Straße, Straße und Hausnummer, Adresse, Anschrift, rue, straat, adres`,
  postCode: 'postal code, zip, zip code, PLZ, Postleitzahl, code postal, CP',
  town: 'city, Ort, Stadt, Wohnort, ville, localité, plaats, woonplaats, stad',
  country: 'country code, Land, Ländercode, pays, code pays, landcode',
};

/** The same for headers that differ only in how they were typed. */
export function headerKey(header: string): string {
  return normalised(header, 'NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{Sc}%]/gu, '')
    .replaceAll('ß', 'ss')
    .replace(/([aou])e/g, '$1');
}

const PAYEE_WORDS = [
  'beneficiary',
  'payee',
  'recipient',
  'creditor',
  'supplier',
  'vendor',
  'Empfänger',
  'Lieferant',
  'bénéficiaire',
  'begunstigde',
];
// The payee's "account" may be its number in the books, so that is listed above or not at all.
const OF_PAYEE: FieldName[] = [
  'IBAN',
  'BIC',
  'sortCode',
  'routingNumber',
  'accountType',
  'street',
  'postCode',
  'town',
  'state',
  'country',
];

/** Its own, and such as "Recipient country". */
function headersOf(field: FieldName): string[] {
  const own = [field, ...HEADERS[field].split(',')];
  const named = OF_PAYEE.includes(field)
    ? own
    : field === 'accountNumber'
      ? [field, 'bank account', 'Kontonummer']
      : [];
  return [
    ...own,
    ...named.flatMap((header) => PAYEE_WORDS.flatMap((word) => [word + header, header + word])),
  ];
}

const FIELD_BY_KEY = new Map(
  FIELDS.flatMap((field) => headersOf(field).map((header) => [headerKey(header), field] as const)),
);

const ENDS_IN_A_WORD = /^(.+?)(?:\s+(?:in|en))?[\s_([/,-]+([^\s_()[\]/,-]+)[\s)\]*:]*$/i;

/** The currency of a header such as "Betrag in €" or "amount_usd". */
function currencyOfHeader(header: string): string | undefined {
  const [, , last = ''] = ENDS_IN_A_WORD.exec(header) ?? [];
  return currenciesOf(last) && last;
}

export function currencyMarksOfHeader(header: string): string[] {
  return [currencyOfHeader(header) ?? [], currencyMarksIn(header)].flat();
}

export function fieldOfHeader(header: string): FieldName | undefined {
  const field = FIELD_BY_KEY.get(headerKey(header));
  if (field === 'name' && /[#№]/.test(header)) return undefined;
  if (field || !currencyOfHeader(header)) return field;
  const [, beforeCurrency = ''] = ENDS_IN_A_WORD.exec(header) ?? [];
  return FIELD_BY_KEY.get(headerKey(beforeCurrency)) === 'amount' ? 'amount' : undefined;
}
