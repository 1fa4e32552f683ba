/** The key of an action that has had no answer yet. */
export interface OpenKey {
  key: string;
  /** The method and path of the write. An action keeps its key even if its values are edited. */
  action: string;
  /** The console's page from which it was sent. */
  page: string;
  sentAt: string;
  /** The person has been told of it, and wants no reminder. */
  dismissed?: true;
}

// localStorage outlives a closed tab. The tab keeps a copy, since another tab may close the shared key
// while this one still offers to send the action again.
const STORES = [sessionStorage, localStorage];

let owner: string | undefined;
let prefix = '';

/** Keys are kept by person, since two may share a browser. */
export function keepKeysFor(actorId: string): void {
  owner = actorId;
  prefix = `open-key ${actorId} `;
}

export function keyOwner(): string | undefined {
  return owner;
}

function read(store: Storage, name: string): OpenKey | undefined {
  const stored = store.getItem(name);
  return stored === null ? undefined : (JSON.parse(stored) as OpenKey);
}

export function findOpenKey(action: string): OpenKey | undefined {
  return STORES.map((store) => read(store, prefix + action)).find(Boolean);
}

export function listOpenKeys(): OpenKey[] {
  return [...new Set(STORES.flatMap((store) => Object.keys(store)))]
    .filter((name) => name.startsWith(prefix))
    .flatMap((name) => findOpenKey(name.slice(prefix.length)) ?? []);
}

export function saveOpenKey(open: OpenKey): void {
  for (const store of STORES) store.setItem(prefix + open.action, JSON.stringify(open));
}

/** Whoever's it is, since another person may have signed in while its answer was on the way. */
export function closeKey({ action, key }: OpenKey): void {
  for (const store of STORES) {
    Object.keys(store)
      .filter((name) => name.endsWith(` ${action}`) && read(store, name)?.key === key)
      .forEach((name) => store.removeItem(name));
  }
}

/** `crypto.randomUUID` is missing from pages that are served over plain http. */
export function newKey(): string {
  return `console-${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;
}
