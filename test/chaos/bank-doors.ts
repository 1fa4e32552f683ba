import { statusReport } from '../support/bank-messages.ts';
import { startReceiver } from '../support/receiver.ts';
import { startSftpBank } from '../support/sftp-bank.ts';
import { sleep } from '../support/wait.ts';
import { zip } from '../support/zip.ts';
import { Gate } from './gate.ts';

/** Takes each file away before it acknowledges the rename. Messages go to the inbox, alone or zipped. */
export async function startSftpDoor(bank, random) {
  const server = await startSftpBank();
  server.onTaken = ({ name, bytes }) =>
    bank.send(bank.take(name.replace('.xml', ''), bytes.toString()));
  const gate = new Gate();
  const door = {
    server,
    filesPut: 0,
    close: server.close,
    /** Until `goOn`, every upload hangs at this step. */
    stall(stalled) {
      void gate.close();
      server.onStep = (step, path) => step === stalled && !path.startsWith('/in') && gate.pass();
    },
    goOn: () => gate.open(),
    async deliver(messages) {
      // Names in no order, so that name order is not the order of events.
      const newName = (type) => `${random.below(1000)}-${++door.filesPut}.${type}`;
      const zipped = [];
      for (const xml of messages) {
        if (random.oneIn(4)) server.put(newName('xml'), xml);
        else zipped.push(xml);
      }
      if (zipped.length === 0) return;
      const members = zipped.map((xml, index) => [`${random.below(1000)}-${index}.xml`, xml]);
      server.put(newName('zip'), await zip(Object.fromEntries(members)));
    },
  };
  return door;
}

/** A gateway that forwards each file once, but refuses, drops and delays. `post` reaches the API. */
export async function startGatewayDoor(bank, random) {
  const door = { faults: 0, post: undefined, uploading: Promise.resolve(), failure: undefined };
  const gate = new Gate();
  const receiver = await startReceiver(async ({ headers, body }, response) => {
    // The run may be too long for the receiver to keep them all.
    receiver.requests.length = 0;
    await gate.pass();
    const messageId = headers['idempotency-key'];
    const fault =
      random.oneIn(door.faults === 0 ? 1 : 4) &&
      random.pick(['refuse', 'drop the answer', 'delay', 'call it a duplicate']);
    door.faults += Number(Boolean(fault));
    const file = bank.see(messageId, body);
    if (fault === 'refuse') return response.writeHead(503).end();

    if (!file.report) {
      file.report = bank.take(messageId, body);
      // Also apart from the answer, which may be lost and is not asked for again once a statement has come.
      bank.send(file.report);
    }
    if (fault === 'drop the answer') return response.destroy();
    if (fault === 'delay') await sleep(random.below(400));
    if (fault !== 'call it a duplicate') return response.end(file.report());
    response.end(statusReport([], { fileId: messageId, fileStatus: 'RJCT', fileReason: 'DU01' }));
  });
  return Object.assign(door, {
    url: receiver.url,
    close: receiver.close,
    stall: () => void gate.close(),
    goOn: () => gate.open(),
    /** One at a time, in the background. */
    async deliver(messages) {
      for (const xml of messages) {
        door.uploading = door.uploading
          .then(() => door.failure ?? door.post(xml))
          .catch((error) => (door.failure = error));
      }
    },
  });
}
