export { copyRedisDirectory } from './redis-copy';
export { lockFile } from './file-lock';
export { obtainRedisProgram } from './redis-program';
export { startRedisServer, type RedisServer, type RedisServerOptions } from './redis-server';
export { findOnPath, obtainProgram, type ProgramSource } from './system-packages';
