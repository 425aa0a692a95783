import { constants } from 'node:fs';
import type { BytePath } from '../paths/byte-path';
import type { Linux, NativeBuffer } from '../sys/linux';

const O_CLOEXEC = 0x80000;
const NAME_MAX = 255;
/** Should a pipe or terminal take a file's place at the last moment, opening it neither waits nor attaches. */
export const TO_READ = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY;
export const TO_READ_NO_LINK = TO_READ | constants.O_NOFOLLOW;

let nameBuffer: NativeBuffer | undefined;

/** Opens a name in an open directory. Returns the descriptor, or minus the error number. */
export function openIn(system: Linux, directoryFd: number, name: BytePath): number {
  const { bytes, address } = (nameBuffer ??= system.allocate(NAME_MAX + 2));
  bytes[bytes.write(name, 0, NAME_MAX + 1, 'latin1')] = 0;
  return system.call(system.abi.calls.openat, directoryFd, address, TO_READ_NO_LINK | O_CLOEXEC);
}
