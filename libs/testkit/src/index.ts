export * from './file-tree';
export * from './until';
export * from './service-process';
export * from './event-stream';
export * from './test-api';
export * from './test-fleet';
export * from './scripted-model';
export * as reply from './scripted-model-replies';
export type { ModelRequest, ScriptedReply } from './scripted-model-replies';
