import { lazy, type ComponentType } from 'react';

/** React's `lazy`, for a named export. Render it inside `Contained`. */
export function lazyPart<Name extends string, Module extends Record<Name, unknown>>(
  name: Name,
  load: () => Promise<Module>,
): Module[Name] {
  return lazy(async () => ({ default: (await load())[name] as ComponentType })) as Module[Name];
}
