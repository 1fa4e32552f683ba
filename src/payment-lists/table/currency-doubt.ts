import { findAsset } from '../../money/assets.js';
import { type Complaint, listOf, settledBy } from '../faults.js';
import type { ByField } from '../fields.js';
import { textAt } from '../sheets/sheet.js';
import type { Layout } from './choose-columns.js';

// Such a column gives one side of a conversion, and the amounts may be on the other.
const OF_ONE_SIDE =
  /source|target|from|(?<![a-z])to(?![a-z])|debit|account|local|home|base|invoice|quell|ziel|konto|haus|rechnung/i;
const SIDES = ['source', 'target'];

/** A currency column under a header that is not known must not be overruled by `?asset=`, nor advised unless it is the amounts' own. */
export function doubtAboutCurrency(
  columns: ByField<number>,
  layout: Layout,
): Complaint | undefined {
  const { header, options } = layout;
  if (columns.currency !== undefined)
    return doubtAboutSide(header.texts[columns.currency] ?? '', layout);
  if (options.columns?.currency) return undefined;
  if (!options.asset)
    return settledBy(
      'asset',
      'has no column',
      "add one, or give the file's currency as in ?asset=EUR",
    );
  if (options.columns?.currency === '') return undefined;
  const used = [...Object.values(columns), ...header.ignored];
  const suspects = header.texts.flatMap((text, column) => {
    const values = text && !used.includes(column) ? valuesIn(column, layout) : [];
    const codes = values.map((value) => value.toUpperCase()).filter(findAsset);
    return 2 * codes.length > values.length
      ? { text, differs: codes.some((code) => code !== options.asset) }
      : [];
  });
  const suspect = suspects.find(({ differs }) => differs)?.text;
  if (suspect === undefined) return undefined;
  const isOnlyOne = suspects.length === 1 && !OF_ONE_SIDE.test(suspect);
  const use = isOnlyOne
    ? `use it with ?columns=currency:${suspect}`
    : 'name the column of the currency that the amounts are in with ?columns=currency:HEADER';
  const cause = `may be in ${listOf(suspects.map(({ text }) => text))}, which ${suspects.length > 1 ? 'have' : 'has'} other currencies than ${options.asset}`;
  return settledBy('columns', cause, `${use}, or rule it out with ?columns=currency:`);
}

/** Some exports give both currencies, and a column that says in which of them each amount is. */
function doubtAboutSide(chosen: string, layout: Layout): Complaint | undefined {
  const side = SIDES.find((word) => chosen.toLowerCase().includes(word));
  const pointer = layout.header.texts.find((_text, column) => {
    const values = side ? valuesIn(column, layout).map((value) => value.toLowerCase()) : [];
    return values.every((value) => SIDES.includes(value)) && values.some((value) => value !== side);
  });
  return pointer === undefined
    ? undefined
    : settledBy(
        'columns',
        `is not in "${chosen}" for every amount, as "${pointer}" shows`,
        'give the list one currency column',
      );
}

function valuesIn(column: number, { body }: Layout): string[] {
  return body.map((row) => textAt(row, column)).filter(Boolean);
}
