import { FleetfindError } from '@fleetfind/contracts';
import { createParser } from 'eventsource-parser';
import type { IncomingMessage } from 'node:http';
import { NO_REPLY } from './api-error';
import { FrameBatcher } from './frame-batch';
import type { HttpReply, HttpRequest, Transport } from './transport';

const REPLY_TIMEOUT_MS = 120_000;

function unreachable(url: URL, error: NodeJS.ErrnoException): FleetfindError {
  const remedy = /CERT|SIGNATURE/.test(error.code ?? '')
    ? "Use a name that its certificate holds, and set FLEETFIND_CA to the PEM file of the gateway's CA."
    : 'Check that it runs, and that FLEETFIND_URL names it.';
  const message = `Cannot reach the gateway at ${url.origin} (${error.message.trim() || error.code}). ${remedy}`;
  return new FleetfindError(NO_REPLY, 'unreachable', message, { cause: error });
}

function exchange({ url, body, ...options }: HttpRequest, ca: string | undefined): Promise<IncomingMessage> {
  const target = new URL(url);
  const secure = target.protocol === 'https:';
  // Importing either would also load TLS or fetch, which costs a short command a good part of its time.
  const { request } = secure ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => {
    let connected = false;
    const outgoing = request(target, { ...options, ca, agent: false, timeout: REPLY_TIMEOUT_MS }, (response) => {
      outgoing.setTimeout(0).setSocketKeepAlive(true, 30_000);
      resolve(response);
    });
    outgoing.on('socket', (socket) => socket.once(secure ? 'secureConnect' : 'connect', () => (connected = true)));
    outgoing.on('timeout', () => outgoing.destroy(new Error(`no reply in ${REPLY_TIMEOUT_MS / 1_000} s`)));
    outgoing.on('error', (error) => reject(connected ? error : unreachable(target, error)));
    outgoing.end(body);
  });
}

function replyOf(response: IncomingMessage): HttpReply {
  return {
    status: response.statusCode ?? NO_REPLY,
    contentType: response.headers['content-type'] ?? '',
    body: response,
  };
}

/** `ca` is the PEM of a CA to trust instead of the public ones. */
export function nodeTransport(ca?: string): Transport {
  return {
    send: async (request) => replyOf(await exchange(request, ca)),

    async listen(request, listener) {
      const response = await exchange(request, ca);
      await listener.opened(replyOf(response));
      const frames = new FrameBatcher();
      const parser = createParser({ onEvent: frames.add });
      for await (const text of response.setEncoding('utf8')) {
        parser.feed(text as string);
        await listener.received(frames.take());
      }
    },
  };
}
