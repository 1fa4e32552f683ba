// Nothing else is remembered: a currency, a decimal mark or a column left out may be wrong for next month's file.

/** The header of each field that was chosen by hand. */
export type ColumnChoices = Record<string, string>;

const nameOf = (headers: string[]): string => `columns ${JSON.stringify(headers.toSorted())}`;

export function recallColumns(headers: string[]): ColumnChoices | undefined {
  const stored = headers.length > 0 && localStorage.getItem(nameOf(headers));
  return stored ? (JSON.parse(stored) as ColumnChoices) : undefined;
}

export function rememberColumns(headers: string[], columns: ColumnChoices): void {
  if (Object.keys(columns).length > 0)
    localStorage.setItem(nameOf(headers), JSON.stringify(columns));
  else localStorage.removeItem(nameOf(headers));
}
