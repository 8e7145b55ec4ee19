/** The boxes that group controls. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

export function Panel({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="panel">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** A panel that is folded away until it is wanted. `summary` says what is set in it, and `open` how it starts. */
export function FoldedPanel(props: { title: string; summary?: string; open?: boolean; children: ComponentChildren }) {
  const [open] = useState(props.open);
  return (
    <details class="panel" open={open}>
      <summary>
        <h2>{props.title}</h2>
        <span>{props.summary}</span>
      </summary>
      <div class="folded">{props.children}</div>
    </details>
  );
}
