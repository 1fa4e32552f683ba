// All that leans on pg's internals is here. package.json pins pg, and test/pg-wire.spec.ts guards the pin.
import type { Socket } from 'node:net';
import { type Client, type Connection, type FieldDef, Query, types } from 'pg';
import { isStaleStatement } from './database-errors.js';
import type { ArrayValue, SqlValue } from './statement.js';

// The server's idle limit stops at an exchange's first whole message, so a frozen client that has
// sent half an exchange would keep its locks. Each is therefore kept to one network write.
const MAX_EXCHANGE_LENGTH = 16_000;

type Parameter = string | Buffer | null | (() => boolean);

export interface WireItem {
  /** Empty for a statement that is not to be kept prepared. */
  name: string;
  text: string;
  parameters: Parameter[];
  wantsRows: boolean;
  /** Splits a statement over two exchanges: the first parses it and the second runs it. */
  only?: 'parse' | 'run';
}

export interface WireOutcome {
  /** The rows of each statement that completed. */
  results: object[][];
  /** Of the statement after those, or of the commit if all completed. */
  error?: Error;
}

type Column = [name: string, parse: (text: string) => unknown];

const preparedByConnection = new WeakMap<Connection, Set<string>>();

/**
 * Sends statements as one message exchange, where pg would make the server answer after each. The
 * server runs them in order and skips the rest after a failure. Outside BEGIN they are one transaction.
 */
export function exchange(client: Client, items: WireItem[]): Promise<WireOutcome> {
  return new Promise((resolve) => client.query(new Exchange(items, resolve)));
}

/** For statements of any size, after BEGIN. Still one round trip, as the connection is pipelined. */
export async function exchangeInPieces(client: Client, items: WireItem[]): Promise<WireOutcome> {
  const pieces = inPieces(items, preparedByConnection.get(client.connection));
  client.connection.stream.cork();
  const sent = pieces.map((piece) => exchange(client, piece));
  client.connection.stream.uncork();
  const outcomes = await Promise.all(sent);
  const results: object[][] = [];
  for (const outcome of outcomes) {
    results.push(...outcome.results);
    if (outcome.error) return { results, error: outcome.error };
  }
  return { results };
}

/** A large statement travels alone, with its parameters as the first message. */
function inPieces(items: WireItem[], prepared: Set<string> | undefined): WireItem[][] {
  const pieces: WireItem[][] = [];
  let small: WireItem[] | undefined;
  for (const item of items) {
    if (!fitsOneExchange([item])) {
      if (!item.name || !prepared?.has(item.name)) pieces.push([{ ...item, only: 'parse' }]);
      pieces.push([{ ...item, only: 'run' }]);
      small = undefined;
    } else if (small && fitsOneExchange([...small, item])) small.push(item);
    else pieces.push((small = [item]));
  }
  return pieces;
}

export function fitsOneExchange(items: WireItem[]): boolean {
  return lengthOf(items) <= MAX_EXCHANGE_LENGTH;
}

export function lengthOf(items: WireItem[]): number {
  let length = 0;
  for (const { parameters } of items) {
    for (const parameter of parameters) length += parameter?.length ?? 0;
  }
  return length;
}

/** Drops the connection if the server says nothing for that long, until the result is called. */
export function watchForSilence(
  client: Client,
  limitMs: number,
  onSilence: () => void,
): () => void {
  const socket = client.connection.stream as Socket;
  function drop(): void {
    onSilence();
    socket.destroy();
  }
  socket.setTimeout(limitMs, drop);
  return () => socket.setTimeout(0, drop);
}

export function toParameter(value: SqlValue): Parameter {
  if (typeof value === 'function') return value;
  if (value === null || typeof value === 'string' || Buffer.isBuffer(value)) return value;
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== 'object') return String(value);
  return arrayLiteral(value);
}

/** JSON quotes as PostgreSQL does, and faster than we can, unless it must escape a control character. */
function arrayLiteral(elements: ArrayValue): string {
  const json = JSON.stringify(elements);
  if (!/\\[bfnrtu]/.test(json)) return `{${json.slice(1, -1)}}`;
  const quoted = elements.map((text) =>
    typeof text === 'string' ? `"${text.replace(/["\\]/g, '\\$&')}"` : 'NULL',
  );
  return `{${quoted.join()}}`;
}

function asSent(parameter: Parameter): string | Buffer | null {
  return typeof parameter === 'function' ? String(parameter()) : parameter;
}

/** A custom query, which pg calls back as the server answers. Pipeline mode takes only subclasses of Query. */
class Exchange extends Query {
  private prepared = new Set<string>();
  private readonly results: object[][] = [];
  private columns: Column[] = [];
  private received: object[] = [];

  constructor(
    private readonly items: WireItem[],
    private readonly onDone: (outcome: WireOutcome) => void,
  ) {
    super('');
  }

  override submit = (connection: Connection): void => {
    this.prepared = preparedByConnection.get(connection) ?? this.prepared;
    preparedByConnection.set(connection, this.prepared);
    connection.stream.cork();
    for (const { name, text, parameters, wantsRows, only } of this.items) {
      if (only !== 'run' && !(name && this.prepared.has(name))) {
        // After a failure it is not known whether the server kept the statement.
        if (name) connection.close({ type: 'S', name }, true);
        connection.parse({ name, text, types: [] }, true);
      }
      if (only === 'parse') continue;
      connection.bind({ statement: name, values: parameters.map(asSent) }, true);
      if (wantsRows) connection.describe({ type: 'P' }, true);
      connection.execute(null, true);
    }
    connection.sync();
    connection.stream.uncork();
  };

  handleRowDescription({ fields }: { fields: FieldDef[] }): void {
    this.columns = fields.map(({ name, dataTypeID }) => [
      name,
      types.getTypeParser(dataTypeID) as Column[1],
    ]);
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: Record<string, unknown> = {};
    this.columns.forEach(([name, parse], index) => {
      const text = fields[index] ?? null;
      row[name] = text === null ? null : parse(text);
    });
    this.received.push(row);
  }

  handleCommandComplete(): void {
    this.prepared.add(this.items[this.results.length]?.name ?? '');
    this.results.push(this.received);
    [this.columns, this.received] = [[], []];
  }

  /** Only now, since the server commits after the last statement has completed. */
  handleReadyForQuery(): void {
    this.onDone({ results: this.results });
  }

  handleError(error: Error): void {
    if (isStaleStatement(error)) this.prepared.clear();
    this.onDone({ results: this.results, error });
  }
}
