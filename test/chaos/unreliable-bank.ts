import { statusReport, textsIn } from '../support/bank-messages.ts';
import { startReceiver } from '../support/receiver.ts';
import { XML } from '../support/requests.ts';
import { sleep } from '../support/wait.ts';

/** The bank rejects a payment whose number of cents ends in 7, and pays any other. */
export const isRejected = (amount) => amount.endsWith('7');

/** Acts on each file once, but drops, delays and repeats what it says. `post` reaches the API. */
export async function startUnreliableBank(random) {
  const bank = { files: new Map(), uploads: [], faults: 0, post: undefined };
  const upload = (xml) =>
    bank.uploads.push(bank.post('/api/bank/messages', xml, XML).catch((error) => error));

  const receiver = await startReceiver(async ({ headers, body }, response) => {
    const messageId = headers['idempotency-key'];
    const fault =
      random.oneIn(4) &&
      random.pick(['refuse', 'drop the answer', 'delay', 'repeat', 'call it a duplicate']);
    bank.faults += Number(Boolean(fault));
    const file = bank.files.get(messageId) ?? { bodies: new Set() };
    bank.files.set(messageId, file);
    file.bodies.add(body);
    if (fault === 'refuse') return response.writeHead(503).end();

    const amounts = textsIn(body, 'InstdAmt');
    const verdicts = textsIn(body, 'EndToEndId').map((endToEndId, index) =>
      isRejected(amounts[index]) ? [{ endToEndId }, 'RJCT', 'AC04'] : [{ endToEndId }, 'ACSC'],
    );
    file.report ??= statusReport(verdicts);
    if (fault === 'drop the answer') return response.destroy();
    if (fault === 'delay') await sleep(random.below(400));
    if (fault === 'repeat') [file.report, statusReport(verdicts)].forEach(upload);
    if (fault !== 'call it a duplicate') return response.end(file.report);
    response.end(statusReport([], { fileId: messageId, fileStatus: 'RJCT', fileReason: 'DU01' }));
    upload(file.report);
  });
  return Object.assign(bank, { url: receiver.url, close: receiver.close });
}
