/** The key of a write whose result the person has not seen yet. */
export interface OpenKey {
  key: string;
  /** The filled-in form that sent it. A form keeps its key even if its values are edited. */
  formId: string;
  /** The method and path of the write. */
  action: string;
  /** The console's address from which it was sent. */
  page: string;
  sentAt: string;
  /** The person has been told of it, and wants no reminder. */
  dismissed?: true;
}

// localStorage outlives a closed tab. The tab keeps a copy, since another tab may close the shared key
// while this one still offers to send the form again.
const STORES = [sessionStorage, localStorage];
const PREFIX = 'form-key ';

let owner: string | undefined;

/** Keys are kept by person, since two may share a browser. */
export function keepKeysFor(actorId: string): void {
  owner = actorId;
}

export function keyOwner(): string | undefined {
  return owner;
}

export function listOpenKeys(): OpenKey[] {
  const own = STORES.toReversed().flatMap((store) =>
    Object.keys(store)
      .filter((name) => name.startsWith(`${PREFIX}${owner} `))
      .map((name) => [name, JSON.parse(store.getItem(name) as string) as OpenKey] as const),
  );
  return [...new Map(own).values()];
}

export function saveOpenKey(open: OpenKey): void {
  for (const store of STORES) store.setItem(`${PREFIX}${owner} ${open.key}`, JSON.stringify(open));
}

/** Whoever's it is, since another person may have signed in while its answer was on the way. */
export function closeKey({ key }: OpenKey): void {
  for (const store of STORES) {
    Object.keys(store)
      .filter((name) => name.startsWith(PREFIX) && name.endsWith(` ${key}`))
      .forEach((name) => store.removeItem(name));
  }
}

/** No tab tells of it again, but this one keeps it for as long as it may have the form. */
export function dismissKey(open: OpenKey): void {
  closeKey(open);
  sessionStorage.setItem(
    `${PREFIX}${owner} ${open.key}`,
    JSON.stringify({ ...open, dismissed: true }),
  );
}

/** `crypto.randomUUID` is missing from pages that are served over plain http. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
