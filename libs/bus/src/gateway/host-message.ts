import {
  describeIssues,
  hostMessageSchemas,
  LIMITS,
  PROTOCOL_VERSION,
  type HostMessage,
  type HostMessageType,
} from '@fleetfind/contracts';

/** An entry that no honest agent writes. It fails its own host and no other. */
export interface BadMessage {
  type: 'bad';
  reason: string;
}

export const badMessage = (reason: string): BadMessage => ({ type: 'bad', reason });

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Checks the stream entry that must be message number `seq`. Never throws. */
export function parseHostMessage(seq: number, id: string, fields: string[]): HostMessage | BadMessage {
  const [, version, , type = '', , json = ''] = fields;
  if (id !== `${seq}-0`) return badMessage(`The agent's message ${seq} is missing.`);
  if (version !== String(PROTOCOL_VERSION))
    return badMessage('The agent speaks another protocol version. Upgrade the older side.');
  if (!Object.hasOwn(hostMessageSchemas, type)) return badMessage('The agent sent a message of an unknown type.');
  if (json.length > LIMITS.hostMessageBytes)
    return badMessage(`The agent sent a message of over ${LIMITS.hostMessageBytes} bytes.`);
  const parsed = hostMessageSchemas[type as HostMessageType].safeParse(parseJson(json));
  if (!parsed.success)
    return badMessage(`The agent sent a malformed ${type} message (${describeIssues(parsed.error).slice(0, 200)}).`);
  return { type, seq, json, body: parsed.data } as HostMessage;
}
