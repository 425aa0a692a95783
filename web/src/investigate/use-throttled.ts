import { useEffect, useRef, useState } from 'react';

const INTERVAL_MS = 400;
/** Up to this many items, sorting them again on every frame is not felt. */
const CHEAP = 2_000;

/** `value` as it changes or, once it has many items to sort, a few times a second. */
export function useThrottled<Value>(value: Value, items: number): Value {
  const [held, setHeld] = useState(value);
  const releasedAt = useRef(0);
  useEffect(() => {
    const release = (): void => {
      releasedAt.current = Date.now();
      setHeld(value);
    };
    const timer = setTimeout(release, releasedAt.current + INTERVAL_MS - Date.now());
    return () => clearTimeout(timer);
  }, [value]);
  return items < CHEAP ? value : held;
}
