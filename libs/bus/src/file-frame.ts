import { fileNoticeSchema, PROTOCOL_VERSION, type FileNotice } from '@fleetfind/contracts';

export type FilePart = FileNotice | { type: 'bytes'; bytes: Buffer };

/** Version (1 byte), whether the rest is a file's bytes or a JSON notice (1), sequence number (4). */
const HEADER_BYTES = 6;

/** Parts that an agent may send beyond the last one acknowledged. */
export const FILE_WINDOW = 4;

export function encodeFileFrame(seq: number, part: FilePart): Buffer {
  const header = Buffer.from([PROTOCOL_VERSION, Number(part.type === 'bytes'), 0, 0, 0, 0]);
  header.writeUInt32BE(seq, 2);
  return Buffer.concat([header, part.type === 'bytes' ? part.bytes : Buffer.from(JSON.stringify(part))]);
}

/** Throws on a frame that no agent of this version would send. */
export function decodeFileFrame(frame: Buffer): { seq: number; part: FilePart } {
  if (frame[0] !== PROTOCOL_VERSION) throw new Error(`Unknown protocol version ${frame[0]}.`);
  const body = frame.subarray(HEADER_BYTES);
  return {
    seq: frame.readUInt32BE(2),
    part: frame[1] ? { type: 'bytes', bytes: body } : fileNoticeSchema.parse(JSON.parse(body.toString())),
  };
}
