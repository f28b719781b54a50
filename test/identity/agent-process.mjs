// One run of an agent: it signs in, opens or resumes a session, tries one operation and prints what happened.
import { createClient, NotAllowedError } from "../../dist/src/client/index.js";

const { token, owner, resumes, operation } = JSON.parse(process.argv[2]);
const client = createClient({ account: { token } });
const session = resumes ? await client.resumeSession(resumes) : await client.openSession(owner);

const result = await session
  .guard(operation, ({ receipt }) => ({ ran: true, receipt }), { waitMs: 0 })
  .catch((error) => {
    if (!(error instanceof NotAllowedError)) throw error;
    const { reasons, approval, decision } = error;
    return {
      ran: false,
      codes: reasons.map(({ code }) => code),
      approvalId: approval?.id,
      continuity: decision.continuity,
    };
  });
console.log(JSON.stringify({ sessionId: session.id, ...result }));
