// The many ways in which a bank tells of its books. It never lies, but it repeats itself, rewords, and leaves out.
import { paymentReturn, statusReport } from '../support/bank-messages.ts';
import { REPORT, advice, paged, statement } from '../support/statements.ts';
import { mt940 } from '../support/text-statements.ts';
import { totalOf } from './true-books.ts';

/** Each call of one makes new bytes. Every day is in at least one whole camt.053 or MT940, with its ids. */
export function messagesOf(books, bank, random) {
  const { pick, chance, below, shuffled } = random;
  const final = { hasReferences: chance(0.7), hasIds: true };
  const intraday = {
    hasReferences: chance(0.5),
    prefix: pick(['', '', 'I']),
    hasIds: chance(0.5),
    suffix: pick(['', ' (pending)']),
    root: REPORT,
  };
  const isReordered = chance(0.3);
  const formats = pick([['camt'], ['camt'], ['mt940'], ['camt', 'mt940']]);
  let names = 0;

  const cut = (opening, lines) => {
    const cuts = [
      0,
      ...[below(lines.length + 1), below(lines.length + 1)].sort((a, b) => a - b),
      lines.length,
    ];
    return cuts.slice(1).map((end, index) => ({
      opening: opening + totalOf(lines.slice(0, cuts[index])),
      lines: lines.slice(cuts[index], end),
    }));
  };
  const whole = (on, opening, lines, style) => () =>
    statement(
      bank,
      on,
      opening,
      lines.map((line) => worded(line, style)),
      style,
    );
  const pages = (on, opening, lines, style) => {
    const name = `S${++names}`;
    return cut(opening, lines).map(
      (page, index, all) => () =>
        paged(
          whole(on, page.opening, page.lines, style)(),
          name,
          index + 1,
          index === all.length - 1,
        ),
    );
  };
  const inMt940 = (on, opening, lines, style) => {
    const name = ++names;
    return (chance(0.3) ? cut(opening, lines) : [{ opening, lines }]).map(
      (part, index, all) => () =>
        mt940(
          bank,
          on,
          part.opening,
          part.lines.map((line) => worded(line, style)),
          {
            page: { name, number: index + 1, isLast: index === all.length - 1 },
          },
        ),
    );
  };
  const asFinal = (days) => {
    const lines = days.flatMap((day) => (isReordered ? shuffled(day.lines) : day.lines));
    const parts = [days.at(-1).on, days[0].opening, lines, final];
    return formats.flatMap((format) =>
      format === 'mt940' ? inMt940(...parts) : chance(0.3) ? pages(...parts) : [whole(...parts)],
    );
  };
  const withoutOne = (messages) => messages.toSpliced(below(messages.length), 1);

  const hasMonth = chance(0.5);
  const statements = books.days.flatMap((day) => {
    const { on, opening, lines } = day;
    const parts = cut(opening, lines).filter((part) => part.lines.length > 0);
    const inTurn = parts.map((part) => whole(on, part.opening, part.lines, intraday));
    const earlier = pick([
      () => [],
      () => inTurn,
      // With one missing, only the order of the lines shows where the next belongs.
      () => (isReordered || inTurn.length === 0 ? inTurn : withoutOne(inTurn)),
      () =>
        parts.map((_part, index) =>
          whole(
            on,
            opening,
            parts.slice(0, index + 1).flatMap((part) => part.lines),
            intraday,
          ),
        ),
      () => pages(on, opening, lines, intraday),
      () => withoutOne(pages(on, opening, lines, intraday)),
    ])();
    return [...earlier, ...(hasMonth && chance(0.3) ? [] : asFinal([day]))];
  });
  if (hasMonth) statements.push(...asFinal(books.days));
  return [...statements, ...books.news.map((news) => () => told(news, bank, 1 + below(9)))];
}

function worded(line, { hasReferences, prefix = '', hasIds, suffix = '' }) {
  const { amount, on, party, text, ref, ids, advised } = line;
  // An advice finds its line by the reference alone.
  const reference = advised && hasIds && !prefix ? ref : hasReferences && prefix + ref;
  return {
    amount,
    on,
    party,
    text: text && text + suffix,
    ref: reference || undefined,
    ...(hasIds && ids),
  };
}

function told({ status, payment, advice: line, returned, returnId }, bank, position) {
  if (status) return statusReport([[payment, status, status === 'RJCT' ? 'AC04' : undefined]]);
  if (returned) return paymentReturn(payment, returned, returnId);
  return advice(bank, line.on, [line]).replace('<Ntry>', `$&<NtryRef>${position}</NtryRef>`);
}
