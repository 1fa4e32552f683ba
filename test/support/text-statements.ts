import { randomUUID } from 'node:crypto';
import { cents, march } from './statements.ts';

// The statements of `statements.ts`, in the formats of plain text. A bank's `dateOf` may put its days elsewhere than in March.

const yymmdd = (bank, day) => (bank.dateOf ?? march)(day).slice(2).replaceAll('-', '');
const figure = (amount) => Math.abs(amount).toFixed(2).replace('.', ',');
const closingOf = (opening, entries) =>
  entries.reduce((sum, { amount }) => sum + cents(amount), cents(opening)) / 100;
const pieces = (text, length) => text.match(new RegExp(`.{1,${length}}`, 'g')) ?? [];

function germanForm({ amount, id, batchId, text, party, isReturn }) {
  const purpose = [id && `EREF+${id}`, batchId && `KREF+${batchId}`, text && `SVWZ+${text}`]
    .flatMap((part) => pieces(part ?? '', 27))
    .map((part, index) => `?2${index}${part}`);
  const code = isReturn ? 159 : amount < 0 ? 116 : 166;
  return `${code}${purpose.join('') || '?20'}${party ? `?32${party}` : ''}${isReturn ? '?34902' : ''}`;
}

/** `page` is `{name, number, isLast}` for one page of a longer statement. */
export function mt940(
  bank,
  day,
  opening,
  entries,
  { page = { name: day, number: 1, isLast: true } } = {},
) {
  const balance = (amount, on) =>
    `${amount < 0 ? 'D' : 'C'}${yymmdd(bank, on)}EUR${figure(amount)}`;
  const bookings = entries.flatMap((entry) => {
    const { amount, on = day, ref, isReversal, instructed, instructedIn = 'EUR' } = entry;
    const mark = isReversal ? (amount < 0 ? 'RC' : 'RD') : amount < 0 ? 'D' : 'C';
    return [
      `:61:${yymmdd(bank, on)}${yymmdd(bank, on).slice(2)}${mark}${figure(amount)}NTRFNONREF${ref ? `//${ref}` : ''}`,
      ...(instructed ? [`/OCMT/${instructedIn}${figure(instructed)}/`] : []),
      ...pieces(`:86:${germanForm(entry)}`, 65),
    ];
  });
  return [
    `:20:${randomUUID().slice(0, 16)}`,
    `:25:${bank.IBAN ?? bank.accountNumber}`,
    `:28C:${page.name}/${page.number}`,
    `:60${page.number === 1 ? 'F' : 'M'}:${balance(opening, entries[0]?.on ?? day)}`,
    ...bookings,
    `:62${page.isLast ? 'F' : 'M'}:${balance(closingOf(opening, entries), day)}`,
    '-',
  ].join('\r\n');
}

export function bai2(bank, day, opening, entries) {
  const [date, closing] = [yymmdd(bank, day), closingOf(opening, entries)];
  const total = entries.reduce(
    (sum, { amount }) => sum + Math.abs(cents(amount)),
    cents(opening) + cents(closing),
  );
  return [
    `01,BANK,US,${date},0800,${randomUUID().slice(0, 8)},,,2/`,
    `02,US,BANK,1,${date},,EUR,2/`,
    `03,${bank.IBAN ?? bank.accountNumber},EUR,010,${cents(opening)},,,015,${cents(closing)},,/`,
    ...entries.map(
      ({ amount, ref = '', id = '', text = '', isReturn }) =>
        `16,${isReturn ? 168 : amount < 0 ? 455 : 165},${Math.abs(cents(amount))},Z,${ref},${id},${text}`,
    ),
    `49,${total},${entries.length + 2}/`,
    `98,${total},1,${entries.length + 4}/`,
    `99,${total},1,${entries.length + 6}/`,
  ].join('\r\n');
}
