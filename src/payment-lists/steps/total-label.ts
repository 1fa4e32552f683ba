import { normalised } from '../../platform/validation/normalised.js';
import { currenciesOf } from '../currency-marks.js';
import { headerKey } from '../table/known-headers.js';

const keysOf = (words: string): Set<string> => new Set(words.split(/\s+/).map(headerKey));

const TOTAL_WORDS = keysOf(`total totals subtotal sum Σ
  Summe Gesamt Gesamtsumme Gesamtbetrag Gesamtergebnis Endsumme Zwischensumme Kontrollsumme
  Insgesamt Ergebnis totaux somme totaal totalen totaalbedrag eindtotaal subtotaal som`);

const COMPANION_WORDS = keysOf(`grand sub control batch net gross amount amounts due payable paid
  value list this month transfers be
  to pay for of in all the payment payments run payroll salaries invoices suppliers rows items
  Betrag netto brutto aller der zu zahlen Zahlung Zahlungen Zahlungslauf Überweisungen Gehälter
  général sous montant à payer en des du TTC HT paiements virements salaires
  generaal algemeen bedrag te betalen van betalingen salarissen
  January February March April May June July August September October November December
  Januar Februar März Mai Juni Juli Oktober Dezember
  janvier février mars avril juin juillet août septembre octobre novembre décembre
  januari februari maart mei augustus`);

/** Every word must fit, since "Total Energies" with no account is a payment that lacks one. */
export function isTotalLabel(text: string): boolean {
  const words = normalised(text).match(/[\p{L}\p{Sc}]+/gu) ?? [];
  const isTotalWord = (word: string): boolean => TOTAL_WORDS.has(headerKey(word));
  const fits = (word: string): boolean =>
    isTotalWord(word) || COMPANION_WORDS.has(headerKey(word)) || currenciesOf(word) !== undefined;
  return words.some(isTotalWord) && words.every(fits);
}
