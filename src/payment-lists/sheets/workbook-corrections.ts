import { STRIKE_MARK, columnLetters, columnOf } from './sheet.js';

/** The library passes a font's kind of underline on, and not whether it is struck through. */
export const STRUCK_UNDERLINE = 'struck';

const STRIKE = /<(?:\w+:)?strike\b(?![^<>]*["'](?:0|false)["'])/;
const FONT = /(<(?:\w+:)?font>\s*)((?:<(?![^<>]*font>)[^<>]*>\s*)*)/g;
const RUN_OF_TEXT =
  /<(?:\w+:)?rPr>\s*(?:<(?![^<>]*rPr>)[^<>]*>\s*)*<[^<>]*>\s*<[^<>]*>(?=\s*[^\s<])/g;
const ROW_OR_CELL = /<(?:\w+:)?(row|c)(?=[\s/>])([^<>]*)/g;
const ADDRESS = /\sr\s*=\s*["']([A-Z]*)(\d+)["']/i;
const UNADDRESSED_CELL = /<(?:\w+:)?c(?=[\s/>])(?![^<>]*\sr\s*=)/;

/** What the xlsx library would get wrong, and what it is given instead. */
const CORRECTIONS: [RegExp, string][] = [
  // LibreOffice hides rows this way, and they would pass for visible.
  [/(<(?:\w+:)?(?:row|col)\s[^<>]*?\bhidden\s*=\s*)["']true["']/g, '$1"1"'],
  // Only a formula's result counts. It would be parsed, and each cell in an array's range visited.
  [
    /(<(?:\w+:)?c(?:\s[^<>]*)?>\s*)<(?:\w+:)?f(?:\s[^<>]*?)?(?:\/>|>[^<]*<\/[^<>]*>)/g,
    '$1<f>0</f>',
  ],
  // A date that is stored as such would become a number like any other.
  [/(<(?:\w+:)?c\s[^<>]*?\bt\s*=\s*)["']d["']/g, '$1"str"'],
  // How Japanese text is pronounced would be added to that text.
  [/(<(?:\w+:)?rPh\s[^<>]*>\s*<[^<>]*>)[^<]*/g, '$1'],
];

/** One of a workbook's XML parts, in the form that the xlsx library reads rightly. */
export function corrected(part: string): string {
  let xml = part;
  for (const [pattern, replacement] of CORRECTIONS) xml = xml.replace(pattern, replacement);
  if (STRIKE.test(xml)) xml = withStrikesMarked(xml);
  return UNADDRESSED_CELL.test(xml) ? withAddresses(xml) : xml;
}

/** A whole cell is struck through by its font, and a part of its text by that part's own. */
function withStrikesMarked(xml: string): string {
  return xml
    .replace(FONT, (font, start: string, properties: string) =>
      STRIKE.test(font) ? `${start}<u val="${STRUCK_UNDERLINE}"/>${properties}` : font,
    )
    .replace(RUN_OF_TEXT, (run) =>
      STRIKE.test(run) ? `${run}&#${STRIKE_MARK.charCodeAt(0)};` : run,
    );
}

/** Exports may leave out the address of a cell that follows the one before, which the library needs. */
function withAddresses(xml: string): string {
  let [row, column] = [0, -1];
  return xml.replace(ROW_OR_CELL, (tag, name: string, attributes: string) => {
    const [, letters, digits] = ADDRESS.exec(attributes) ?? [];
    if (name === 'row') [row, column] = [digits ? Number(digits) : row + 1, -1];
    else column = letters ? columnOf(letters) : column + 1;
    if (name === 'row' || letters) return tag;
    return tag.replace(/^[^\s/]+/, `$& r="${columnLetters(column)}${row}"`);
  });
}
