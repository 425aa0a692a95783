import type { ReactNode } from 'react';
export function ConversationPage(): ReactNode {
  return null;
}
