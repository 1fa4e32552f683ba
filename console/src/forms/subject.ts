/** What a form acts on, as it is on show. */
export interface Subject {
  /** It is sent with the write, which is refused if the thing has changed since. */
  version: string;
  /** By label, what to say has changed if it does. */
  facts: Record<string, string | undefined>;
}

export interface Change {
  label: string;
  before: string;
  now: string;
}

export function changesBetween(seen: Subject, current: Subject): Change[] {
  return Object.keys({ ...seen.facts, ...current.facts })
    .map((label) => ({
      label,
      before: seen.facts[label] || 'none',
      now: current.facts[label] || 'none',
    }))
    .filter(({ before, now }) => before !== now);
}

export const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isRates = (value: unknown): value is { asset: string }[] =>
  Array.isArray(value) &&
  value.length > 0 &&
  value.every((row) => isGroup(row) && Object.keys(row).join() === 'asset,rate');

/** Makes the edits that turned `base` into `mine` again, on what somebody else has made of it. */
export function rebased<Value>(mine: Value, base: Value, theirs: Value): Value {
  if (isSame(mine, base)) return theirs;
  if (isSame(theirs, base)) return mine;
  if (isRates(mine) && isRates(base) && isRates(theirs)) {
    const [own, was, now] = [mine, base, theirs].map(
      (rows) => new Map(rows.map((row) => [row.asset, row])),
    );
    const assets = new Set([...theirs, ...mine].map(({ asset }) => asset));
    return [...assets].flatMap(
      (asset) => rebased(own?.get(asset), was?.get(asset), now?.get(asset)) ?? [],
    ) as Value;
  }
  if (isList(mine) && isList(base) && isList(theirs)) {
    const isIn = (list: unknown[], item: unknown): boolean => list.some((one) => isSame(one, item));
    const kept = theirs.filter((item) => isIn(mine, item) || !isIn(base, item));
    const added = mine.filter((item) => !isIn(base, item) && !isIn(theirs, item));
    return [...kept, ...added] as Value;
  }
  if (!isGroup(mine) || !isGroup(base) || !isGroup(theirs)) return mine;
  const merged = Object.keys(mine).map((name) => [
    name,
    rebased(mine[name], base[name], theirs[name]),
  ]);
  return Object.fromEntries(merged) as Value;
}
