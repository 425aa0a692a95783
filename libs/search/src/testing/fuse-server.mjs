// A network mount's stand-in: serves one directory's files over the FUSE descriptor 3, and hangs on SIGSTOP.
// Like older XFS and some NFS servers, it gives no entry types.
import { readdirSync, readSync, writeSync } from 'node:fs';

const [LOOKUP, FORGET, GETATTR, INIT, OPENDIR, READDIR, RELEASEDIR, BATCH_FORGET] = [1, 2, 3, 26, 27, 28, 29, 42];
const [ENOENT, ENOSYS, ROOT] = [2, 38, 1];
const names = () => readdirSync(process.argv[2] ?? '');

/** @param {number} size @param {Record<number, number>} words */
function struct(size, words) {
  const bytes = Buffer.alloc(size);
  for (const [offset, value] of Object.entries(words)) bytes.writeUInt32LE(value >>> 0, Number(offset));
  return bytes;
}

/** @param {number} node */
const attributes = (node) => struct(88, { 0: node, 60: node === ROOT ? 0o40755 : 0o100644, 64: 1 });

/** @param {string} name @param {number} index */
function entry(name, index) {
  const bytes = struct(24 + Math.ceil(name.length / 8) * 8, { 0: index + 2, 8: index + 1, 16: name.length });
  bytes.write(name, 24);
  return bytes;
}

/** @param {number} operation @param {number} node @param {Buffer} body @returns {Buffer[] | number} */
function answer(operation, node, body) {
  if (operation === INIT) return [struct(64, { 0: 7, 4: 26, 20: 4_096 })];
  if (operation === GETATTR) return [struct(16, {}), attributes(node)];
  if (operation === OPENDIR) return [struct(16, {})];
  if (operation === RELEASEDIR) return [];
  if (operation === READDIR) return names().map(entry).slice(body.readUInt32LE(8));
  if (operation !== LOOKUP) return ENOSYS;
  const index = names().indexOf(body.toString('utf8', 0, body.indexOf(0)));
  return index < 0 ? ENOENT : [struct(40, { 0: index + 2 }), attributes(index + 2)];
}

for (const request = Buffer.alloc(1 << 20); ;) {
  const length = readSync(3, request);
  const operation = request.readUInt32LE(4);
  if (operation === FORGET || operation === BATCH_FORGET) continue;
  const result = answer(operation, request.readUInt32LE(16), request.subarray(40, length));
  const body = Buffer.concat(typeof result === 'number' ? [] : result);
  const header = struct(16, { 0: 16 + body.length, 4: typeof result === 'number' ? -result : 0 });
  request.copy(header, 8, 8, 16);
  writeSync(3, Buffer.concat([header, body]));
  if (operation === INIT) console.log('mounted');
}
