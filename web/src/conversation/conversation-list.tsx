import type { ReactNode } from 'react';
export function ConversationList(_: { onNavigate?: () => void }): ReactNode {
  return <div className="flex-1" />;
}
