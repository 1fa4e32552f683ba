import type { BankGateway } from '../../../platform/config/settings.js';
import { MAX_XML_BYTES } from '../../../platform/http/body/request-body.js';
import { httpClient } from '../../../platform/http/http-client.js';
import type { Parcel, Receipt, Transport } from '../transport.js';

/** Posts a file to BANK_URL, which must drop a second copy by its idempotency key. */
export class GatewayTransport implements Transport {
  readonly mayRepeat = true;

  constructor(private readonly gateway: BankGateway) {}

  /** Every failure means the same: the bank may have the file. */
  async deliver({ messageId, xml, deadline }: Parcel): Promise<Receipt> {
    const { url, token } = this.gateway;
    try {
      const { status, data: body } = await httpClient.post<Buffer>(url, Buffer.from(xml), {
        headers: {
          'Content-Type': 'application/xml',
          Accept: 'application/xml',
          'Idempotency-Key': messageId,
          Authorization: token && `Bearer ${token}`,
        },
        signal: deadline,
        responseType: 'arraybuffer',
        maxContentLength: MAX_XML_BYTES,
      });
      return status >= 200 && status < 300 ? { body } : { body, failure: `HTTP ${status}` };
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return { failure: deadline.aborted ? 'No answer in time' : (code ?? message) };
    }
  }
}
