import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { Link, useLocation } from "wouter";
import { sessionEnding, useCsrfToken } from "../../api/session.ts";
import { post } from "../../api/transport.ts";
import { Input, textIn } from "../../ui/form.tsx";
import { Notice } from "../../ui/layout.tsx";
import { Failure } from "../../ui/states.tsx";
import { Text } from "../../ui/text.tsx";
import { hasProofInAddress, type Issuer, leaveFor, type Next, signIn, signInFromAddress } from "./proofs.ts";

export function SignInPage(): ReactNode {
  const [path, navigate] = useLocation();
  const isSignedIn = useCsrfToken() !== null;
  const issuers = useQuery({ queryKey: ["issuers"], queryFn: () => post<Issuer[]>("/auth/issuers", {}) });
  const { mutate, error, isPending } = useMutation({
    mutationFn: (way: () => Promise<Next | null>) => way(),
    onSuccess: (next) => next && navigate(next.to, { replace: true, state: next.state }),
  });
  useEffect(() => {
    const look = (): unknown => hasProofInAddress() && mutate(signInFromAddress);
    look();
    addEventListener("hashchange", look);
    return () => removeEventListener("hashchange", look);
  }, [mutate]);

  const byKey = (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        const key = textIn(new FormData(event.currentTarget), "key") ?? "";
        mutate(() => signIn({ key }).then(() => (path.startsWith("/sign-in") ? { to: "/" } : null)));
      }}
    >
      <Input name="key" label="API key" type="password" placeholder="tl_…" required />
      <button type="submit" className={issuers.data?.length ? undefined : "primary"} disabled={isPending}>
        Sign in
      </button>
    </form>
  );
  return (
    <main className="gate">
      <title>Sign in · Throughline</title>
      <p className="brand">
        <img src="/icon.svg" alt="" /> Throughline
      </p>
      <div className="card card-body">
        <div>
          <h1>Sign in</h1>
          <p className="muted">
            {path.startsWith("/approvals/")
              ? "An agent's request is behind this link."
              : "See and decide what agents do."}
          </p>
        </div>
        <Failure error={error ?? issuers.error} />
        {!error && sessionEnding() && <Notice tone="info">{sessionEnding()}</Notice>}
        {isSignedIn && !isPending && (
          <Link className="button" href="/">
            Carry on with your present session
          </Link>
        )}
        {issuers.data?.map(({ issuer, label }) => (
          <button
            key={issuer}
            type="button"
            className="primary"
            disabled={isPending}
            onClick={() => mutate(() => leaveFor(issuer).then(() => null))}
          >
            Continue with <Text>{label}</Text>
          </button>
        ))}
        {issuers.data?.length ? <p className="divider">or</p> : null}
        {byKey}
      </div>
      <p className="muted small">
        On the server's machine, <code>throughline console</code> prints a link that signs you in.
      </p>
    </main>
  );
}
