/** A view's column of controls. It stays in sight beside a long report, and scrolls to its end first if it is tall. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Failures } from "../controls/refusals.tsx";
import type { Failure } from "../engine/protocol.ts";

/** Each of the `failures` is shown at the control of its option, if that is here. */
export function Controls({ failures, children }: { failures: (Failure | undefined)[]; children: ComponentChildren }) {
  const column = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = column.current as HTMLElement;
    const observer = new ResizeObserver(() => element.style.setProperty("--height", `${element.offsetHeight}px`));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="controls" ref={column}>
      <Failures.Provider value={failures}>{children}</Failures.Provider>
    </div>
  );
}
