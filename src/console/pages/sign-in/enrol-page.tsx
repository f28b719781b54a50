import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type EnrolmentRequest, enrolmentCode } from "../../../model/enrolment.ts";
import { post } from "../../api/transport.ts";
import { Facts, Notice } from "../../ui/layout.tsx";
import { Failure } from "../../ui/states.tsx";
import { Bold, Code, Text } from "../../ui/text.tsx";
import { type Enrolled, type Issuer, leaveFor } from "./proofs.ts";

/** Where the link of `throughline login` leads. It neither needs nor starts a session of the console. */
export function EnrolPage(): ReactNode {
  const enrolled = (history.state as { enrolled?: Enrolled } | null)?.enrolled;
  const request = requestInAddress();
  return (
    <main className="gate">
      <title>Enrol a machine · Throughline</title>
      <p className="brand">
        <img src="/icon.svg" alt="" /> Throughline
      </p>
      <div className="card card-body">
        <h1>Enrol a machine</h1>
        {request && <Confirm request={request} />}
        {!request && enrolled && (
          <Notice tone="good" role="status" title="It is enrolled">
            Agents on <Bold>{enrolled.machine}</Bold> now ask as those of <Bold>{enrolled.person}</Bold>. Go back to the
            terminal.
          </Notice>
        )}
        {!request && !enrolled && (
          <Notice tone="warn" role="alert" title="This link is not whole">
            Run <code>throughline login</code>, and open all of the link that it prints.
          </Notice>
        )}
      </div>
    </main>
  );
}

function Confirm({ request }: { request: EnrolmentRequest }): ReactNode {
  const issuers = useQuery({ queryKey: ["issuers"], queryFn: () => post<Issuer[]>("/auth/issuers", {}) });
  const { mutate, error, isPending } = useMutation({ mutationFn: (issuer: string) => leaveFor(issuer, request) });
  return (
    <>
      <p className="muted">Its agents will ask in your name. It gets nothing that can approve.</p>
      <Facts of={{ Machine: <Bold>{request.machine}</Bold>, Code: <Code>{enrolmentCode(request)}</Code> }} />
      <Notice tone="warn">
        Go on only if you have just run <code>throughline login</code> yourself, and your terminal shows this code.
      </Notice>
      <Failure error={error ?? issuers.error} />
      {issuers.data
        ?.filter(({ enrolUrl }) => enrolUrl)
        .map(({ issuer, label }) => (
          <button key={issuer} type="button" className="primary" disabled={isPending} onClick={() => mutate(issuer)}>
            Enrol with <Text>{label}</Text>
          </button>
        ))}
    </>
  );
}

function requestInAddress(): EnrolmentRequest | null {
  const { machine, digest, seal } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return machine && digest?.length === 64 && seal?.length === 43 ? { machine, digest, seal } : null;
}
