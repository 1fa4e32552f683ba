import type { Information } from './read-information.js';

const CODE_WORDS =
  'EREF|PREF|IREF|CREF|INIT|RTYP|MARF|CSID|RTRN|CNTP|REMI|PURP|ULTC|ULTD|ULTB|BENM|ORDP|NAME|ADDR|ID|IBAN|BBAN|BIC|ACCW|ISDT|TRTP|TRCD|OCMT|EXCH|CHGS|CDTRREF|CDTRREFTP';
const START = new RegExp(`^\\s*/(?:${CODE_WORDS})/`);
const CODE_WORD = new RegExp(`/(${CODE_WORDS})(?=/)`);
// The type of the remittance, and of a structured one its issuer.
const REMITTANCE_TYPE = /^(USTD\/\/?|STRD\/[A-Z]*\/)/;

/** `/EREF/…/BENM//NAME/…/REMI/…`. Undefined if the text is in another form. */
export function readDutchForm(text: string): Information | undefined {
  if (!START.test(text)) return undefined;
  const values = byCodeWord(text);
  const [account, , name] = values.get('CNTP')?.split('/') ?? [];
  const ultimate = ['ULTC', 'ULTD', 'ULTB'].map(
    (word) => values.get(`${word} NAME`) ?? values.get(word)?.split('/')[0],
  );
  return {
    endToEndId: values.get('EREF'),
    references: [values.get('PREF'), values.get('IREF')],
    counterparty: name || values.get('NAME'),
    counterpartyAccount:
      account || (values.get('IBAN') ?? values.get('BBAN') ?? values.get('ACCW')?.split(',')[0]),
    remittance: values.get('REMI')?.replace(REMITTANCE_TYPE, '') || values.get('CDTRREF'),
    notes: [...ultimate, values.get('TRTP')],
    mark: values.has('RTRN') ? 'return' : undefined,
    reason: /^[A-Z]{2}[A-Z\d]{2}\b/.exec(values.get('RTRN') ?? '')?.[0],
  };
}

/** The first of each counts. A name that follows an ultimate party's code word is that party's. */
function byCodeWord(text: string): Map<string, string> {
  const parts = text.split(CODE_WORD);
  const values = new Map<string, string>();
  for (let index = 1; index < parts.length; index += 2) {
    const [before = '', word = ''] = [parts[index - 2], parts[index]];
    const key = word === 'NAME' && before.startsWith('ULT') ? `${before} NAME` : word;
    if (!values.has(key))
      values.set(key, (parts[index + 1] ?? '').slice(1).trim().replace(/\/$/, ''));
  }
  return values;
}
