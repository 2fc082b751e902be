import type { ReactNode } from "react";
import { Button } from "./Button";

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        // React would pass the event of a dialog's form on to the form that opened the dialog.
        event.stopPropagation();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** Puts a form back to what is saved, and drops the refusal of its last save. */
export function DiscardButton({ form, save }: { form: { discard: () => void }; save: { cancel: () => void } }) {
  return (
    <Button
      onClick={() => {
        form.discard();
        save.cancel();
      }}
    >
      Discard
    </Button>
  );
}
