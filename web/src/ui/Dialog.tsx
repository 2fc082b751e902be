import { X } from "lucide-react";
import { useEffect, useId, useRef, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { useChange, type Attempt, type Consent } from "../api/changes";
import { Button, IconButton } from "./Button";
import { Form } from "./Form";
import { Problem } from "./States";

interface DialogProps {
  title: string;
  size?: "wide" | "full";
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, size, onClose, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement;
    element.current?.showModal();
    element.current?.querySelector<HTMLElement>("input, select, textarea")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  // Within a form of the page, Enter in one of its fields would send that form.
  return createPortal(
    <dialog
      ref={element}
      className={`dialog ${size ?? ""}`}
      aria-labelledby={titleId}
      onClose={(event) => event.target === element.current && onClose()}
    >
      <header>
        <h2 id={titleId} className="grow">
          {title}
        </h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <div className="dialog-body stack">{children}</div>
    </dialog>,
    document.body,
  );
}

interface FormDialogProps<Output> extends DialogProps {
  /** The words on the button. */
  action: string;
  danger?: boolean;
  send: (attempt: Attempt) => Promise<Output>;
  /** The parts of the attempt's consent that `send` passes on. */
  takes?: (keyof Consent)[];
  onDone?: (output: Output) => void;
}

/** A few fields or a question, and the request that follows. It stays open to show a refusal. */
export function FormDialog<Output>({
  action,
  danger,
  send,
  takes,
  onDone,
  children,
  ...dialog
}: FormDialogProps<Output>) {
  // `onDone` comes before the page reloads, since it may leave a page whose subject is gone.
  const change = useChange((_: undefined, attempt) => send(attempt).then(onDone), dialog.onClose, takes);
  function cancel() {
    change.cancel();
    dialog.onClose();
  }
  return (
    <Dialog {...dialog} onClose={cancel}>
      <Form onSubmit={() => change.mutate(undefined)}>
        {children}
        <Problem error={change.error} />
        <div className="row end">
          <Button onClick={cancel}>Cancel</Button>
          <Button type="submit" kind={danger ? "danger" : "primary"} busy={change.isPending}>
            {action}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
