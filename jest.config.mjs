export default {
  roots: ['libs', 'services', 'web', 'e2e'],
  testMatch: ['**/*.spec.ts'],
  // Those need root and large downloads: `npm run test:deploy` runs them.
  testPathIgnorePatterns: ['/node_modules/', '<rootDir>/e2e/deploy/'],
  testTimeout: 60_000,
  // Most tests start several processes of their own.
  maxWorkers: 1,
  // Several dependencies ship only as ES modules, so everything is compiled to CommonJS.
  transformIgnorePatterns: ['/node_modules/(playwright-core|koffi|ioredis|bullmq|axe-core)/'],
  transform: {
    '\\.(ts|m?js)$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
};
