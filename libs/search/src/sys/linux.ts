import type * as Koffi from 'koffi';
import { createRequire } from 'node:module';

/** System calls are made by number, as the C library of CentOS 7 wraps too few of them. */
const ABIS = {
  x64: {
    calls: {
      read: 0,
      close: 3,
      lseek: 8,
      getdents64: 217,
      ioprioSet: 251,
      schedSetscheduler: 144,
      openat: 257,
      readlinkat: 267,
      fstatat: 262,
    },
    inotify: { init: 294, add: 254, remove: 255 },
    /** Where the fields of `struct stat` that differ between architectures lie, in 32-bit words. */
    stat: { mode: 6, links: 4, uid: 7, gid: 8 },
  },
  arm64: {
    calls: {
      read: 63,
      close: 57,
      lseek: 62,
      getdents64: 61,
      ioprioSet: 30,
      schedSetscheduler: 119,
      openat: 56,
      readlinkat: 78,
      fstatat: 79,
    },
    inotify: { init: 26, add: 27, remove: 28 },
    stat: { mode: 4, links: 5, uid: 6, gid: 7 },
  },
};
type Abi = (typeof ABIS)['x64'];

const SEEK_DATA = 3;
const SEEK_HOLE = 4;

/** Memory that system calls can be pointed at by number, which is the cheapest argument to pass. */
export interface NativeBuffer {
  bytes: Buffer;
  address: number;
}

type Syscall = (call: number, a: number, b: number, c: number, d: number) => number;

export class Linux {
  private readonly libc: Koffi.IKoffiLib;
  private readonly syscall: Syscall;
  private readonly addressOf: (target: Buffer, value: number, length: number) => number;

  constructor(
    readonly koffi: typeof Koffi,
    readonly abi: Abi,
  ) {
    this.libc = koffi.load(null);
    this.syscall = this.bind('long syscall(long, long, long, long, long)');
    this.addressOf = this.bind('uintptr_t memset(void *, int, size_t)');
  }

  bind<Signature>(prototype: string): Signature {
    return this.libc.func(prototype) as Signature;
  }

  /** Returns the result, or minus the error number. */
  call(call: number, a: number, b = 0, c = 0, d = 0): number {
    const result = this.syscall(call, a, b, c, d);
    return result === -1 ? -this.koffi.errno() : result;
  }

  allocate(size: number): NativeBuffer {
    // An ArrayBuffer's memory lies outside the heap, so it never moves.
    const bytes = Buffer.from(new ArrayBuffer(size));
    return { bytes, address: this.addressOf(bytes, 0, 0) };
  }

  seekData(fd: number, offset: number): number {
    return Number(this.call(this.abi.calls.lseek, fd, offset, SEEK_DATA));
  }

  seekHole(fd: number, offset: number): number {
    return Number(this.call(this.abi.calls.lseek, fd, offset, SEEK_HOLE));
  }
}

function load(): Linux | undefined {
  const abi = process.platform === 'linux' ? (ABIS as Record<string, Abi>)[process.arch] : undefined;
  if (!abi) return undefined;
  try {
    return new Linux(createRequire(import.meta.url)('koffi') as typeof Koffi, abi);
  } catch {
    return undefined;
  }
}

/** Absent on other systems and without the optional koffi package; Node's own calls then serve, more slowly. */
export const linux = load();
