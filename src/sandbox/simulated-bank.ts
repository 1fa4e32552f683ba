import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { readXml } from '../platform/xml/read-xml.js';
import type { XmlNode } from '../platform/xml/xml-node.js';
import { simulatedMessage } from './statement-xml.js';

/** What the bank does with a payment to each of these accounts. Any other settles at once. */
const BEHAVIOUR_BY_IBAN = new Map<string | undefined, 'reject' | 'return' | 'silence'>([
  ['DE79000000000000000002', 'reject'],
  ['DE52000000000000000003', 'return'],
  ['DE25000000000000000004', 'silence'],
]);
const CLOSED_ACCOUNT = { Rsn: { Cd: 'AC04' } };

/** What the bank booked on one account for one `PmtInf`. */
export interface BookedBatch {
  batchId: string;
  number: string;
  asset: string;
  transfers: {
    endToEndId: string;
    /** What was ordered, which may be in another currency than the account's. */
    currency: string;
    amount: string;
    party?: string;
    text?: string;
    isReturned: boolean;
  }[];
}

/**
 * A stand-in for a gateway, on loopback. It keeps no state: its answers follow from the file alone,
 * so a resend gets the same bytes.
 */
export class SimulatedBank {
  readonly token = randomBytes(24).toString('hex');
  /** Given each pacs.004 that the bank wants to send later. */
  onReturn: (xml: string) => Promise<void> = () => Promise.reject(new Error('Not started'));

  /** Given each batch that is to show on a statement. */
  onBooked: (batch: BookedBatch) => Promise<void> = () => Promise.reject(new Error('Not started'));

  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch(() => response.writeHead(503).end());
  });

  async start(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/simulated-bank`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers.authorization !== `Bearer ${this.token}`)
      return void response.writeHead(401).end();
    const report = await this.take(await buffer(request));
    response.writeHead(200, { 'content-type': 'application/xml' }).end(report);
  }

  /** Acts on a payment file, however it came, and gives its status report. */
  async take(bytes: Buffer): Promise<string> {
    const file = readXml(bytes);
    const messageId = file.text('CstmrCdtTrfInitn/GrpHdr/MsgId') ?? '';
    const createdAt = file.text('CstmrCdtTrfInitn/GrpHdr/CreDtTm');
    const batches = file.all('CstmrCdtTrfInitn/PmtInf');
    const header = (suffix: string): object => ({ MsgId: messageId + suffix, CreDtTm: createdAt });

    const returned = batches
      .flatMap((batch) => batch.all('CdtTrfTxInf'))
      .filter((node) => behaviourOf(node) === 'return');
    if (returned.length > 0) {
      const GrpHdr = { ...header('-R'), NbOfTxs: returned.length, SttlmInf: { SttlmMtd: 'INDA' } };
      await this.onReturn(
        simulatedMessage('pacs.004.001.09', { PmtRtr: { GrpHdr, TxInf: returned.map(returnOf) } }),
      );
    }
    for (const batch of batches) await this.onBooked(bookedIn(batch));
    const CstmrPmtStsRpt = {
      GrpHdr: header('-S'),
      OrgnlGrpInfAndSts: { OrgnlMsgId: messageId, OrgnlMsgNmId: 'pain.001.001.09' },
      OrgnlPmtInfAndSts: batches.map((batch) => ({
        OrgnlPmtInfId: batch.text('PmtInfId'),
        TxInfAndSts: batch.all('CdtTrfTxInf').flatMap(statusOf),
      })),
    };
    return simulatedMessage('pain.002.001.10', { CstmrPmtStsRpt });
  }
}

function behaviourOf(transfer: XmlNode): string | undefined {
  return BEHAVIOUR_BY_IBAN.get(transfer.text('CdtrAcct/Id/IBAN'));
}

function bookedIn(batch: XmlNode): BookedBatch {
  const paid = batch
    .all('CdtTrfTxInf')
    .filter((node) => (behaviourOf(node) ?? 'return') === 'return');
  return {
    batchId: batch.text('PmtInfId') ?? '',
    number: batch.text('DbtrAcct/Id/IBAN') ?? batch.text('DbtrAcct/Id/Othr/Id') ?? '',
    asset: batch.text('DbtrAcct/Ccy') ?? '',
    transfers: paid.map((node) => ({
      endToEndId: node.text('PmtId/EndToEndId') ?? '',
      currency: node.first('Amt/InstdAmt')?.attribute('Ccy') ?? '',
      amount: node.text('Amt/InstdAmt') ?? '0',
      party: node.text('Cdtr/Nm'),
      text: node.text('RmtInf/Ustrd'),
      isReturned: behaviourOf(node) === 'return',
    })),
  };
}

function statusOf(transfer: XmlNode): object[] {
  const behaviour = behaviourOf(transfer);
  if (behaviour === 'silence') return [];
  const verdict =
    behaviour === 'reject' ? { TxSts: 'RJCT', StsRsnInf: CLOSED_ACCOUNT } : { TxSts: 'ACSC' };
  return [{ OrgnlEndToEndId: transfer.text('PmtId/EndToEndId'), ...verdict }];
}

function returnOf(transfer: XmlNode): object {
  const [id, amount] = [transfer.text('PmtId/EndToEndId'), transfer.first('Amt/InstdAmt')];
  return {
    RtrId: `${id}-R`,
    OrgnlEndToEndId: id,
    RtrdIntrBkSttlmAmt: { '@Ccy': amount?.attribute('Ccy'), '#': amount?.text() },
    RtrRsnInf: CLOSED_ACCOUNT,
  };
}
