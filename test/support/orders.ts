import { IBAN } from './requests.ts';

const tag = (name, content) => (content === undefined ? '' : `<${name}>${content}</${name}>`);

/** `more` is XML that is added as it is. */
const orderedPayment = ({
  id = 'NOTPROVIDED',
  amount = '10.00',
  asset = 'EUR',
  name = 'Example GmbH',
  iban = IBAN,
  text = undefined,
  more = '',
}) =>
  tag(
    'CdtTrfTxInf',
    [
      tag('PmtId', tag('EndToEndId', id)),
      `<Amt><InstdAmt Ccy="${asset}">${amount}</InstdAmt></Amt>`,
      more,
      tag('Cdtr', tag('Nm', name)),
      tag('CdtrAcct', tag('Id', tag('IBAN', iban))),
      tag('RmtInf', text && tag('Ustrd', text)),
    ].join('\n'),
  );

/** An ERP's pain.001. A batch is `{from, payments, date?, more?}`. */
export function order(messageId, batches, header = '') {
  const content = batches.map(({ from, payments, date = '2030-03-04', more = '' }) =>
    tag(
      'PmtInf',
      [
        tag('PmtMtd', 'TRF'),
        more,
        tag('ReqdExctnDt', date),
        tag('DbtrAcct', tag('Id', tag('IBAN', from.IBAN))),
        ...payments.map(orderedPayment),
      ].join('\n'),
    ),
  );
  const root = tag(
    'CstmrCdtTrfInitn',
    tag('GrpHdr', tag('MsgId', messageId) + header) + content.join('\n'),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.03">${root}</Document>`;
}
