/** Work that can be paused at each `yield`, which comes every millisecond or so. */
export type Steps<Result = void> = Generator<void, Result>;

/** Items between two pauses. */
export const STEP = 2_048;
