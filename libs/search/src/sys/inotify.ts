import { constants } from 'node:fs';
import { linux, type Linux, type NativeBuffer } from './linux';

const IN_ATTRIB = 0x4;
const IN_MOVED_FROM = 0x40;
const IN_MOVED_TO = 0x80;
const IN_CREATE = 0x100;
const IN_DELETE = 0x200;
const IN_DELETE_SELF = 0x400;
const IN_MOVE_SELF = 0x800;
const IN_Q_OVERFLOW = 0x4000;
const IN_CLOEXEC = 0x80000;
/** Entries coming and going, and the directory's own fate and permissions. Writes raise nothing. */
const EVENTS = IN_ATTRIB | IN_MOVED_FROM | IN_MOVED_TO | IN_CREATE | IN_DELETE | IN_DELETE_SELF | IN_MOVE_SELF;
const EVENT_HEADER = 16;
const LONGEST_EVENT = EVENT_HEADER + 272;

export const NO_WATCH = 0;

/** One inotify instance. Any thread may wrap its descriptor to add watches; one drains it. */
export class Inotify {
  private readonly buffer: NativeBuffer;

  constructor(
    private readonly system: Linux,
    readonly fd: number,
  ) {
    this.buffer = system.allocate(64 * 1024);
  }

  static open(): Inotify | undefined {
    const fd = linux?.call(linux.abi.inotify.init, constants.O_NONBLOCK | IN_CLOEXEC) ?? -1;
    return linux && fd >= 0 ? new Inotify(linux, fd) : undefined;
  }

  /** Watches the very directory that is open, whatever its path names by now. */
  watch(directoryFd: number): number {
    this.buffer.bytes.write(`/proc/self/fd/${directoryFd}\0`, 'latin1');
    return Math.max(NO_WATCH, this.system.call(this.system.abi.inotify.add, this.fd, this.buffer.address, EVENTS));
  }

  unwatch(watch: number): void {
    this.system.call(this.system.abi.inotify.remove, this.fd, watch);
  }

  /** Reports every change that completed before this call. Returns how many events it read. */
  drain(changed: (watch: number) => void, overflowed: () => void): number {
    const { bytes, address } = this.buffer;
    for (let events = 0; ;) {
      const length = this.system.call(this.system.abi.calls.read, this.fd, address, bytes.length);
      for (let at = 0; at < length; events++) {
        const mask = bytes.readUInt32LE(at + 4);
        const nameLength = bytes.readUInt32LE(at + 12);
        const isEntryMetadata = mask & IN_ATTRIB && nameLength > 0;
        if (mask & IN_Q_OVERFLOW) overflowed();
        else if (!isEntryMetadata) changed(bytes.readInt32LE(at));
        at += EVENT_HEADER + nameLength;
      }
      // Room for another event means that the queue ran empty. Reading on could last as long as a busy writer.
      if (length < bytes.length - LONGEST_EVENT) return events;
    }
  }
}
