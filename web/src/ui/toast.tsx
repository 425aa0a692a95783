import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Tone } from './badge';
import { Notice } from './notice';

const useToast = create<{ text?: string; tone?: Tone }>(() => ({}));
let timer: ReturnType<typeof setTimeout> | undefined;

/** A passing line at the top of the window. It replaces the one before. */
export function toast(text: string, tone: Tone = 'good'): void {
  useToast.setState({ text, tone });
  clearTimeout(timer);
  timer = setTimeout(() => useToast.setState({ text: undefined }), tone === 'good' ? 2_500 : 8_000);
}

export function Toast(): ReactNode {
  const { text, tone } = useToast();
  return (
    <div aria-live="polite" className="pointer-events-none fixed inset-x-4 top-4 z-50 flex justify-center">
      {text && (
        <Notice tone={tone} className="max-w-xl shadow-float">
          {text}
        </Notice>
      )}
    </div>
  );
}
