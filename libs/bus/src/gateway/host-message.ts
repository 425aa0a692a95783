import { describeIssues, hostMessageSchemas, LIMITS, PROTOCOL_VERSION, type HostMessage } from '@fleetfind/contracts';
import { z } from 'zod';

/** Compiled, which is ten times as fast on hits. */
const SCHEMAS = new Map(
  Object.entries<z.ZodType>(hostMessageSchemas).map(([type, schema]) => [type, z.compile(schema)]),
);

/** An entry that no honest agent writes. It fails its own host and no other. */
export interface BadMessage {
  type: 'bad';
  reason: string;
}

export const badMessage = (reason: string): BadMessage => ({ type: 'bad', reason });

function parseJson(json: Buffer): unknown {
  try {
    return JSON.parse(json.toString());
  } catch {
    return undefined;
  }
}

/** Checks the stream entry that must be message number `seq`. Never throws. */
export function parseHostMessage(seq: number, id: string, fields: Buffer[]): HostMessage | BadMessage {
  const [version, type, json = Buffer.alloc(0)] = [String(fields[1]), String(fields[3]), fields[5]];
  if (id !== `${seq}-0`) return badMessage(`The agent's message ${seq} is missing.`);
  if (version !== String(PROTOCOL_VERSION))
    return badMessage('The agent speaks another protocol version. Upgrade the older side.');
  if (!SCHEMAS.has(type)) return badMessage('The agent sent a message of an unknown type.');
  if (json.length > LIMITS.hostMessageBytes)
    return badMessage(`The agent sent a message of over ${LIMITS.hostMessageBytes} bytes.`);
  const parsed = SCHEMAS.get(type)!.safeParse(parseJson(json));
  if (!parsed.success)
    return badMessage(`The agent sent a malformed ${type} message (${describeIssues(parsed.error).slice(0, 200)}).`);
  return { type, seq, json, body: parsed.data } as HostMessage;
}
