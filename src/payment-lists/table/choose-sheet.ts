import { normalised } from '../../platform/validation/normalised.js';
import { listOf, refuseFile, settledBy } from '../faults.js';
import type { ImportOptions } from '../import-options.js';
import type { Sheet } from '../sheets/sheet.js';
import { findHeader, isComplete, scoreOf } from './find-header.js';

/** The one sheet that has a payment list; if none has, the one that comes nearest, to report on. */
export function chooseSheet(sheets: Sheet[], options: ImportOptions): Sheet {
  if (options.sheet !== undefined) return sheetNamed(options.sheet, sheets);

  const searched = sheets.map((sheet) => ({
    sheet,
    header: findHeader(sheet.rows, options),
  }));
  const lists = searched
    .filter(({ sheet, header }) => header && isComplete(header) && sheet.rows.at(-1) !== header.row)
    .map(({ sheet }) => sheet);
  if (lists.length > 1) throw askForSheet('has payment lists on several sheets', lists);
  if (lists[0]?.isHidden) throw askForSheet('has its payment list on a hidden sheet', lists);

  const [nearest] = searched.sort((a, b) => scoreOf(b.header) - scoreOf(a.header));
  return lists[0] ?? nearest?.sheet ?? { rows: [] };
}

function sheetNamed(name: string, sheets: Sheet[]): Sheet {
  const plain = (text = ''): string => normalised(text.trim()).toLowerCase();
  const [sheet, rival] = sheets.filter((each) => plain(each.name) === plain(name));
  if (!sheet) throw askForSheet(`has no sheet "${name}"`, sheets);
  if (!rival) return sheet;
  throw refuseFile({ message: `has two sheets with names like "${name}"; rename one` });
}

function askForSheet(cause: string, choices: Sheet[]): Error {
  const sheets = namesOf(choices);
  return refuseFile(settledBy('sheet', cause, `choose with ?sheet= from ${listOf(sheets)}`), {
    sheets,
  });
}

export function namesOf(sheets: Sheet[]): string[] {
  return sheets.slice(0, 100).map(({ name = '' }) => name.slice(0, 100));
}
