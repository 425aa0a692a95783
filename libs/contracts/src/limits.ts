/** Defaults and bounds that users can meet. docs/security.md lists them. */
export const LIMITS = {
  messageLength: 4_000,
  bodyBytes: 256 * 1024,
  listLength: 100,
  hostSelectors: 5_000,
  pathLength: 4_096,
  globLength: 255,
  patternLength: 1_000,
  contextLines: 20,
  linesPerFile: 10_000,
  hits: 1_000_000,
  timeoutSeconds: 3_600,
  concurrency: 64,
  previewLines: 1_000,
  /** One message from an agent, before compression. */
  hostMessageBytes: 4 * 1024 * 1024,
} as const;

export const DEFAULTS = {
  hits: 100_000,
  hitsPerHost: 50,
  sortedHits: 50,
  linesPerFile: 20,
  timeoutSeconds: 30,
  followSeconds: 3_600,
  abandonAfterSeconds: 10,
  concurrency: 4,
} as const;
