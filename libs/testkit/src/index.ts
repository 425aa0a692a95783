export * from './file-tree';
export * from './until';
export * from './service-process';
export * from './event-stream';
export * from './test-api';
export * from './test-fleet';
