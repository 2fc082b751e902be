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

interface Discarding {
  form: { discard: () => void };
  save: { cancel: () => void };
}

/** Puts a form back to what is saved, and drops the refusal of its last save. */
export function DiscardButton({ form, save }: Discarding) {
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

export function SaveChanges({
  form,
  save,
  isChanged,
}: Discarding & { save: { isPending: boolean }; isChanged: boolean }) {
  return (
    <>
      <Button type="submit" kind="primary" busy={save.isPending} disabled={!isChanged}>
        Save changes
      </Button>
      {isChanged && <DiscardButton form={form} save={save} />}
    </>
  );
}
