import { buffer } from 'node:stream/consumers';
import yazl from 'yazl';
import { ImportQuery } from '../../dist/src/payment-lists/import.query.js';
import { readSteps } from '../../dist/src/payment-lists/steps/read-steps.js';
import { readTable } from '../../dist/src/payment-lists/table/read-table.js';
import { readDto } from '../../dist/src/platform/validation/read-dto.js';

export const DE = 'DE89370400440532013000';
export const NL = 'NL91ABNA0417164300';

/** What the route does, without the thread. A list of lines is a CSV file. */
export async function read(file, query = {}) {
  const options = readDto(ImportQuery, query);
  const bytes = Buffer.from(Array.isArray(file) ? file.join('\n') : file);
  return JSON.parse(
    JSON.stringify(await readSteps(await readTable(bytes, options), options, undefined)),
  );
}

export async function amountsOf(file, query?) {
  return (await read(file, query)).steps.map(({ amount }) => amount);
}

export async function refusalOf(file, query?) {
  const outcome = await read(file, query).catch((error) => error);
  if (outcome.code !== 'validation_failed')
    throw new Error(`Not refused: ${outcome.stack ?? JSON.stringify(outcome)}`);
  return outcome.fields;
}

/** The faults, each as a line of "row column: message". */
export async function faultsOf(file, query?) {
  const { errors } = await refusalOf(file, query);
  return errors.map(({ row, column, message }) => `${row} ${column}: ${message}`).join('\n');
}

export function zipOf(parts, options = {}) {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(parts))
    zip.addBuffer(Buffer.from(content), name, options);
  zip.end();
  return buffer(zip.outputStream);
}

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const escaped = (text) => String(text).replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function relationsOf(targets) {
  const relations = targets.map(
    ([type, target], index) =>
      `<Relationship Id="rId${index}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${relations.join('')}</Relationships>`;
}

/**
 * The parts of a workbook. A sheet is `{rows, name?, state?, rowAttributes?, before?, after?}`, and
 * a cell is text, a number, or `{value?, format?, type?, formula?}`.
 */
export function partsOf(...sheets) {
  const formats = ['General'];
  function cellXml(cell, address) {
    if (cell === null) return '';
    if (typeof cell === 'string') {
      return `<c r="${address}" t="inlineStr"><is><t>${escaped(cell)}</t></is></c>`;
    }
    const {
      value,
      format = 'General',
      type = 'n',
      formula,
    } = typeof cell === 'number' ? { value: cell } : cell;
    if (!formats.includes(format)) formats.push(format);
    const content =
      (formula ? `<f>${formula}</f>` : '') + (value === undefined ? '' : `<v>${value}</v>`);
    return `<c r="${address}" t="${type}" s="${formats.indexOf(format)}">${content}</c>`;
  }
  function sheetXml({ rows, rowAttributes = {}, before = '', after = '' }) {
    const data = rows.map((cells, index) => {
      const xml = cells.map((cell, column) =>
        cellXml(cell, String.fromCharCode(65 + column) + (index + 1)),
      );
      return `<row r="${index + 1}" ${rowAttributes[index + 1] ?? ''}>${xml.join('')}</row>`;
    });
    return `<worksheet ${MAIN}>${before}<sheetData>${data.join('')}</sheetData>${after}</worksheet>`;
  }
  const worksheets = sheets.map((sheet, index) => [`xl/sheet${index}.xml`, sheetXml(sheet)]);
  const links = sheets.map(
    ({ name = 'Payments', state = 'visible' }, index) =>
      `<sheet name="${name}" state="${state}" sheetId="${index + 1}" r:id="rId${index}"/>`,
  );
  const codes = formats.map(
    (code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${escaped(code)}"/>`,
  );
  const styles = formats.map((_code, index) => `<xf numFmtId="${164 + index}"/>`);
  return {
    '_rels/.rels': relationsOf([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${links.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationsOf([
      ...sheets.map((_sheet, index) => ['worksheet', `sheet${index}.xml`]),
      ['styles', 'styles.xml'],
    ]),
    'xl/styles.xml': `<styleSheet ${MAIN}><numFmts>${codes.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(worksheets),
  };
}

export const workbookOf = (...sheets) => zipOf(partsOf(...sheets));
