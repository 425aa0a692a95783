import base from '../../jest.config.mjs';

export default {
  ...base,
  rootDir: '../..',
  roots: ['e2e/deploy'],
  testPathIgnorePatterns: [],
  testTimeout: 600_000,
};
