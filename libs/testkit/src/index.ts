export * from './file-tree';
