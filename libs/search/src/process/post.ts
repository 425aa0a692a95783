import type { FromEngine } from './messages';
import { freeNow } from './sweep';

const unsent: FromEngine[] = [];

function hitBytesOf(message: FromEngine): Uint8Array[] {
  const json = message.type === 'delivery' && 'batch' in message.delivery && message.delivery.batch.json;
  return json instanceof Uint8Array ? [json] : [];
}

function sendUnsent(): void {
  const messages = unsent.splice(0);
  // A send fails only when the agent is gone, and then this process ends anyway.
  process.send?.(messages, undefined, {}, () => {});
  // Node has copied them, but its serialiser holds on to the originals.
  freeNow(messages.flatMap(hitBytesOf));
}

/** Tells the agent. What is said together, such as a small search's hits and its end, then also travels on together. */
export function post(message: FromEngine): void {
  if (unsent.push(message) === 1) setImmediate(sendUnsent);
}
