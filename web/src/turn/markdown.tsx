import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

const PLUGINS = [remarkGfm];

/** A model may repeat what a file name told it to. So nothing loads by itself, and a link shows where it leads. */
const COMPONENTS: Components = {
  img: ({ alt }) => alt,
  a: ({ href = '', children }) =>
    /^https?:\/\//i.test(href) ? (
      <>
        {children !== href && <>{children} </>}
        <a href={href} target="_blank" rel="noopener noreferrer">
          {href}
        </a>
      </>
    ) : (
      children
    ),
};

/** HTML in the text is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
