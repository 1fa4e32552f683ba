import { expect, test } from 'vitest';
import { tlsOptionsOf } from './mail-transport.js';

test.each([
  ['smtps://mail.example.com', true],
  ['smtp://mail.example.com:465', true],
  ['smtp://mail.example.com?requireTLS=true', true],
  ['smtp://user:secret@mail.example.com:587', true],
  ['smtp://user:secret@mail.example.com?requireTLS=false', false],
  ['smtp://user:secret@127.0.0.1:25', false],
  ['smtp://relay.example.com:25', false],
])('%s needs a checked certificate: %s', (url, isChecked) => {
  expect(tlsOptionsOf(url)).toMatchObject({
    opportunisticTLS: !isChecked,
    tls: { rejectUnauthorized: isChecked },
  });
});
