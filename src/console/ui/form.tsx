import { Check, Copy } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useId, useState } from "react";
import { visible } from "../../model/visible.ts";
import { duration } from "./time.tsx";

type Labelled = { label: string; hint?: ReactNode };

type Control = { id: string; "aria-describedby": string | undefined };

function Field({ label, hint, children }: Labelled & { children(control: Control): ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

const VERBATIM = { autoComplete: "off", autoCapitalize: "off", spellCheck: false } as const;

type InputProps = Labelled & ComponentProps<"input"> & { suggestions?: string[] };

export function Input({ label, hint, suggestions, ...input }: InputProps): ReactNode {
  const list = useId();
  // The browser draws the list, and would not reveal a hidden character.
  const offered = [...new Set(suggestions)].filter((value) => visible(value) === value).sort();
  return (
    <Field {...{ label, hint }}>
      {(control) => (
        <>
          <input {...VERBATIM} {...control} {...input} list={suggestions && list} />
          {suggestions && (
            <datalist id={list}>
              {offered.map((value) => (
                <option key={value} value={value} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

export function TextArea({ label, hint, ...area }: Labelled & ComponentProps<"textarea">): ReactNode {
  return <Field {...{ label, hint }}>{(control) => <textarea rows={2} {...control} {...area} />}</Field>;
}

type SelectProps = Labelled & ComponentProps<"select"> & { options: (readonly [value: string, name: string])[] };

export function Select({ label, hint, options, ...select }: SelectProps): ReactNode {
  return (
    <Field {...{ label, hint }}>
      {(control) => (
        <select {...control} {...select}>
          {options.map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({ children, ...input }: ComponentProps<"input">): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} />
      <span>{children}</span>
    </label>
  );
}

const LIFETIMES: number[] = [300, 900, 3_600, 4 * 3_600, 8 * 3_600, 86_400, 7 * 86_400];

/** Choices of a lifetime in seconds, up to the longest that the policy allows. */
export function lifetimesUpTo(longest: number): [string, string][] {
  return [...LIFETIMES.filter((seconds) => seconds < longest), longest].map((each) => [`${each}`, duration(each)]);
}

/** A form's field, trimmed. Null when it is blank. */
export function textIn(form: FormData, name: string): string | null {
  return String(form.get(name) ?? "").trim() || null;
}

/** A form's field as a list of names. Null when it is blank. */
export function listIn(form: FormData, name: string, separator: string = ","): string[] | null {
  const names = textIn(form, name)?.split(separator);
  return names?.map((each) => each.trim()).filter(Boolean) ?? null;
}

/** Browsers have no clipboard for a page that is neither HTTPS nor local, and then there is no button. */
export function CopyButton({ text, children }: { text: string; children: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), 2_000) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  if (!navigator.clipboard) return null;
  return (
    <button type="button" onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}>
      {isCopied ? <Check /> : <Copy />} {isCopied ? "Copied" : children}
    </button>
  );
}
