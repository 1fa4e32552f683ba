import { newId } from '../../../platform/database/ids.js';
import { type Queryable, prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { addTo } from '../../../platform/group-by.js';
import { inPieces } from '../../../platform/threads/packed.js';
import type { Mention, Origin, WaitingDebit } from './mention.entity.js';

const OF_FILES = prepared<Mention>(`
  SELECT id, file_id AS "fileId", payment_id AS "paymentId", line_id AS "lineId", source, reference, role, units, waiting,
         is_by_hand AS "isByHand"
  FROM unnest($1::uuid[]) AS wanted, LATERAL (SELECT * FROM mentions WHERE file_id = wanted OFFSET 0) AS m`);

const ON_LINES = prepared<Pick<Mention, 'lineId' | 'paymentId'>>(`
  SELECT line_id AS "lineId", payment_id AS "paymentId"
  FROM unnest($1::uuid[]) AS wanted, LATERAL (SELECT * FROM mentions WHERE line_id = wanted OFFSET 0) AS m`);

const INSERT = prepared(`
  INSERT INTO mentions (id, file_id, payment_id, line_id, source, reference, role, units, waiting, is_by_hand)
  SELECT * FROM json_to_recordset($1) AS m (id uuid, "fileId" uuid, "paymentId" uuid, "lineId" uuid,
    source text, reference text, role text, units numeric, waiting json, "isByHand" boolean)`);

const DELETE = prepared('DELETE FROM mentions WHERE id = ANY ($1)');

const FORGET = prepared(
  "DELETE FROM mentions WHERE line_id = $1 AND role = 'debit' AND is_by_hand",
);

/** For a line that is reopened. A return that it credited stays known, so that it is not credited again. */
export function forgetMatchedDebits(tx: Transaction, lineId: string): void {
  tx.send(FORGET, [lineId]);
}

export function mentionsOnLines(
  db: Queryable,
  lineIds: string[],
): Promise<Pick<Mention, 'lineId' | 'paymentId'>[]> {
  return db.query(ON_LINES, [lineIds]);
}

type Waiting = Mention & { waiting: WaitingDebit };

/** All that lines and advices have said of some locked files, changed in memory until it is saved. */
export class Mentions {
  readonly lineIds = new Set<string>();
  private readonly byPayment = new Map<string, Mention[]>();
  private readonly byPaymentAndOrigin = new Map<string, Mention[]>();
  private readonly waitingByName = new Map<string, Waiting>();
  private readonly added = new Set<Mention>();
  private readonly removed: string[] = [];

  async read(tx: Transaction, fileIds: string[]): Promise<void> {
    for (const mention of await tx.query(OF_FILES, [fileIds])) this.index(mention);
  }

  of(paymentId: string): Mention[] {
    return this.byPayment.get(paymentId) ?? [];
  }

  /** What one line, or one entry of an advice, has said of the payment. */
  from(origin: Origin, paymentId: string): Mention[] {
    return [...(this.byPaymentAndOrigin.get(paymentId + nameOf(origin)) ?? [])];
  }

  waiting(): Waiting[] {
    return [...this.waitingByName.values()];
  }

  /** Once, however often the bank repeats it. */
  wait(fileId: string, waiting: WaitingDebit): void {
    if (!this.waitingByName.has(nameOfWaiting(waiting)))
      this.add(waiting.origin, { fileId, role: 'waiting', waiting });
  }

  add(origin: Origin, facts: Pick<Mention, 'fileId' | 'role'> & Partial<Mention>): void {
    const { source, lineId = null, reference = null } = origin;
    const mention = {
      id: newId(),
      source,
      lineId,
      reference,
      paymentId: null,
      units: null,
      waiting: null,
      isByHand: false,
      ...facts,
    };
    this.added.add(mention);
    this.index(mention);
  }

  remove(mention: Mention): void {
    const { id, paymentId, waiting } = mention;
    if (waiting) this.waitingByName.delete(nameOfWaiting(waiting));
    if (paymentId) {
      const others = (mentions: Mention[]): Mention[] => mentions.filter((one) => one.id !== id);
      const name = paymentId + nameOf(mention);
      this.byPayment.set(paymentId, others(this.of(paymentId)));
      this.byPaymentAndOrigin.set(name, others(this.byPaymentAndOrigin.get(name) ?? []));
    }
    if (!this.added.delete(mention)) this.removed.push(id);
  }

  async save(tx: Transaction): Promise<void> {
    if (this.removed.length > 0) tx.send(DELETE, [this.removed]);
    for (const piece of inPieces([...this.added])) await tx.query(INSERT, [JSON.stringify(piece)]);
  }

  private index(mention: Mention): void {
    const { lineId, paymentId, waiting } = mention;
    if (lineId) this.lineIds.add(lineId);
    if (waiting) this.waitingByName.set(nameOfWaiting(waiting), mention as Waiting);
    if (!paymentId) return;
    addTo(this.byPayment, paymentId, mention);
    addTo(this.byPaymentAndOrigin, paymentId + nameOf(mention), mention);
  }
}

export function isFrom(mention: Mention, origin: Origin): boolean {
  return nameOf(mention) === nameOf(origin);
}

function nameOf({ source, lineId, reference }: Origin | Mention): string {
  return lineId ?? `${source} ${reference ?? ''}`;
}

function nameOfWaiting({ origin, item }: WaitingDebit): string {
  return nameOf(origin) + JSON.stringify(item);
}
