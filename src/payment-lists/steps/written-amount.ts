import { currenciesOf } from '../currency-marks.js';
import { DECIMAL_MARKS, type DecimalMark } from '../import-options.js';

/** An amount as text, before it is known which mark the file uses for decimals. */
export interface WrittenAmount {
  /** The plain decimal that it is under each mark that can read it. */
  readings: Partial<Record<DecimalMark, string>>;
  currencyMarks: string[];
  isNegative: boolean;
}

const AROUND_DIGITS = /^(\D*)(\d(?:[\d.,' ]*\d)?)(\D*)$/;
const SIGNS = /[-−–—()]/g;

// Groups are of three, or as in India, and never start with 0. So 0,123 and 12,34 have decimals.
const SHAPES: Record<DecimalMark, RegExp> = {
  point:
    /^(?<whole>\d+|[1-9]\d{0,2}([,' ])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3})(\.(?<decimals>\d+))?$/,
  comma: /^(?<whole>\d+|[1-9]\d{0,2}([.' ])\d{3}(\2\d{3})*)(,(?<decimals>\d+))?$/,
};

/** Undefined unless every character is understood: "10k" and "5 CR" are not 10 and 5. */
export function parseWrittenAmount(text: string): WrittenAmount | undefined {
  const [, before = '', digits, after = ''] = AROUND_DIGITS.exec(tidied(text)) ?? [];
  if (digits === undefined) return undefined;

  const readings: WrittenAmount['readings'] = {};
  for (const mark of DECIMAL_MARKS) {
    const { whole, decimals } = SHAPES[mark].exec(digits)?.groups ?? {};
    if (whole) readings[mark] = whole.replace(/\D/g, '') + (decimals ? `.${decimals}` : '');
  }
  const around = `${before.replace('+', ' ')} ${after}`;
  const currencyMarks = around.replace(SIGNS, ' ').split(' ').filter(Boolean);
  if (Object.keys(readings).length === 0 || !currencyMarks.every(currenciesOf)) return undefined;
  return { readings, currencyMarks, isNegative: around.search(SIGNS) >= 0 };
}

function tidied(text: string): string {
  return (
    text
      .replace(/\s+/g, ' ')
      .replace(/[’‘ʼ´`]/g, "'")
      // 100.– and 100,- are whole amounts, not negative ones.
      .replace(/(?<=\d[.,])[-–—]{1,2}/, '00')
      // .50 has lost its zero, while the point of Fr.50 belongs to the currency.
      .replace(/^(\D*?)(?<!\p{L})([.,]\d)/u, (_match, before, rest) => `${before}0${rest}`)
  );
}

/** The mark that the amount proves its file to use, if only one can read it. */
export function markProvedBy({ readings }: WrittenAmount): DecimalMark | undefined {
  const marks = DECIMAL_MARKS.filter((mark) => mark in readings);
  return marks.length === 1 ? marks[0] : undefined;
}
