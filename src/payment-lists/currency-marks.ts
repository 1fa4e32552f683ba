import { findAsset } from '../money/assets.js';

const DOLLARS = `USD ARS AUD BBD BMD BND BSD BZD CAD CLP COP DOP FJD GYD HKD JMD KYD LRD MXN NAD NZD SBD SGD
  SRD TTD TWD UYU XCD`;

/** The currencies that each usual sign or abbreviation can stand for. */
const CODES_BY_MARK = new Map(
  Object.entries({
    '€': 'EUR',
    EURO: 'EUR',
    EUROS: 'EUR',
    '£': 'GBP EGP FKP GIP SHP',
    $: DOLLARS,
    DOLLAR: DOLLARS,
    DOLLARS,
    US$: 'USD',
    $US: 'USD',
    A$: 'AUD',
    AU$: 'AUD',
    C$: 'CAD NIO',
    CA$: 'CAD',
    HK$: 'HKD',
    MX$: 'MXN',
    NT$: 'TWD',
    NZ$: 'NZD',
    R$: 'BRL',
    S$: 'SGD',
    '¥': 'JPY CNY',
    '￥': 'JPY CNY',
    円: 'JPY',
    元: 'CNY TWD',
    '₹': 'INR',
    '₩': 'KRW',
    '₪': 'ILS',
    '₺': 'TRY',
    '₽': 'RUB',
    '₴': 'UAH',
    '₦': 'NGN',
    '₱': 'PHP',
    '₫': 'VND',
    '฿': 'THB',
    FRANKEN: 'CHF',
    FR: 'CHF',
    'FR.': 'CHF',
    SFR: 'CHF',
    'SFR.': 'CHF',
    KR: 'DKK ISK NOK SEK',
    'KR.': 'DKK ISK NOK SEK',
    ZŁ: 'PLN',
    KČ: 'CZK',
    FT: 'HUF',
    LEI: 'RON',
    R: 'ZAR',
    RM: 'MYR',
    RP: 'IDR',
    TL: 'TRY',
  }).map(([mark, codes]) => [mark, codes.split(/\s+/)]),
);

/** Undefined if the word is no currency, and empty for a currency sign that is not known here. */
export function currenciesOf(word: string): string[] | undefined {
  const mark = word.toUpperCase();
  if (findAsset(mark)) return [mark];
  return CODES_BY_MARK.get(mark) ?? (/^\p{Sc}$/u.test(mark) ? [] : undefined);
}

/** The currencies named in longer text. A code counts in capitals only, as "all" and "top" are words. */
export function currencyMarksIn(text: string): string[] {
  const words = text.match(/\p{L}{0,2}\p{Sc}|\p{L}+/gu) ?? [];
  return words
    .map((word) => (currenciesOf(word) ? word : word.replace(/^\p{L}+(?=\p{Sc})/u, '')))
    .filter((word) => currenciesOf(word) && (findAsset(word) || !findAsset(word.toUpperCase())));
}

/** The currencies that a number format shows, as in `[$€-407] 0.00` or `0.00 "CHF"`. */
export function currencyMarksOfFormat(format: string): string[] {
  // What stands in [$…] is a currency even if it is not known here.
  const declared = [...format.matchAll(/\[\$([^\]-]+)/g)].map(([, mark = '']) => mark.trim());
  const literals = format.replace(/\[[^[\]]*\]|[_*]./g, ' ').replace(/["\\]/g, '');
  return [...declared.filter(Boolean), ...currencyMarksIn(literals.toUpperCase())];
}
