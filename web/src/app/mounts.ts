import { lazy, type ComponentType, type LazyExoticComponent } from 'react';

const modules = import.meta.glob<Record<string, unknown>>(
  '../{people,audit,investigate}/*-{page,view,button,preview,dialog}.tsx',
);

export function mount<Props extends object>(file: string, name: string): LazyExoticComponent<ComponentType<Props>> {
  return lazy(async () => ({
    default: ((await modules[`../${file}.tsx`]?.())?.[name] ?? (() => null)) as ComponentType<Props>,
  }));
}
