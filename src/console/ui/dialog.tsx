import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { queryClient } from "../api/queries.ts";
import { Failure } from "./states.tsx";

function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    dialog.current?.showModal();
    // The focus goes to the first field, which would scroll past a diff that stands above it.
    dialog.current?.scrollTo(0, 0);
  }, []);
  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>
  );
}

type ActionProps = {
  /** What the button that opens the dialog shows. */
  button: ReactNode;
  look?: "primary" | "small";
  title: string;
  confirm: string;
  isDangerous?: boolean;
  run(form: FormData): Promise<unknown>;
  children: ReactNode;
};

/** A button whose change is confirmed, and filled in, in a dialog. */
export function Action({ button, look, ...form }: ActionProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={look} onClick={() => setOpen(true)}>
        {button}
      </button>
      {isOpen && (
        <Dialog title={form.title} onClose={() => setOpen(false)}>
          <ActionForm {...form} />
        </Dialog>
      )}
    </>
  );
}

function refresh(): void {
  void queryClient.invalidateQueries();
}

function ActionForm({ confirm, isDangerous, run, children }: Omit<ActionProps, "button">): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  // Closing it, where removing it would do, gives the focus back to its button.
  const close = (): void => form.current?.closest("dialog")?.close();
  const change = useMutation({
    mutationFn: (data: FormData) => run(data).then(close),
    onSuccess: () => queryClient.invalidateQueries(),
    // What is read again may take this dialog's button off the page, so that waits until the refusal has been read.
    onError: () => form.current?.closest("dialog")?.addEventListener("close", refresh),
  });
  return (
    <form
      ref={form}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        change.mutate(new FormData(event.currentTarget));
      }}
    >
      {children}
      <Failure error={change.error} />
      <div className="row end">
        <button type="button" onClick={close}>
          Cancel
        </button>
        <button type="submit" className={isDangerous ? "danger" : "primary"} disabled={change.isPending}>
          {confirm}
        </button>
      </div>
    </form>
  );
}
