import http, { type ClientRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import https from 'node:https';
import axios from 'axios';

/** Follows no redirect, takes no proxy from the environment, and returns an answer of any status. */
export const httpClient = axios.create({
  maxRedirects: 0,
  proxy: false,
  validateStatus: null,
  transport: { request },
});

/** Node reports a switch of protocols apart from other answers, and axios would wait on for one. */
function request(options: RequestOptions, answer: (to: IncomingMessage) => void): ClientRequest {
  const sent = (options.protocol === 'https:' ? https : http).request(options, answer);
  return sent.on('upgrade', (response, socket) => {
    socket.destroy();
    answer(response);
  });
}
