import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { asBuffer } from './thread-task.js';

// Handling this many takes a few milliseconds, which is all that other requests wait.
export const PIECE_LENGTH = 1000;
const LONGEST_TURN_MS = 20;

/** A long list as pieces of JSON. It crosses between threads without being copied, and is parsed a piece at a time. */
export interface Packed<Item> {
  pieces: Uint8Array[];
  /** Never set; it carries the type of the items. */
  item?: Item;
}

/** Packs items as they come, so that they are never all in memory as objects. */
export class Packer<Item> {
  private readonly pieces: Uint8Array[] = [];
  private readonly waiting: Item[] = [];

  add(item: Item): void {
    if (this.waiting.push(item) === PIECE_LENGTH) this.flush();
  }

  finish(): Packed<Item> {
    if (this.waiting.length > 0) this.flush();
    return { pieces: this.pieces };
  }

  private flush(): void {
    this.pieces.push(packed(this.waiting.splice(0)));
  }
}

export function pack<Item>(items: Item[]): Packed<Item> {
  return { pieces: inPieces(items).map(packed) };
}

function packed(items: unknown[]): Uint8Array {
  const json = JSON.stringify(items);
  const bytes = Buffer.from(new SharedArrayBuffer(Buffer.byteLength(json)));
  bytes.write(json);
  return bytes;
}

export async function* unpack<Item>({ pieces }: Packed<Item>): AsyncGenerator<Item[]> {
  for (const piece of pieces) {
    await takeTurns();
    yield JSON.parse(asBuffer(piece).toString()) as Item[];
  }
}

export function inPieces<Item>(items: readonly Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / PIECE_LENGTH) }, (_, index) =>
    items.slice(index * PIECE_LENGTH, (index + 1) * PIECE_LENGTH),
  );
}

let turnStartedMs = 0;

/** For a long loop: lets other requests be answered, unless they have just had the chance. */
export async function takeTurns(): Promise<void> {
  if (performance.now() - turnStartedMs < LONGEST_TURN_MS) return;
  await yieldToOthers();
  turnStartedMs = performance.now();
}
