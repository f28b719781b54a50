/**
 * What stored content was deflated against, with the commonest text last. Never change a byte of it: rows that a release
 * wrote cannot be read without it. Another dictionary would need a column that says which one a row used.
 */
export const DICTIONARY: Buffer = Buffer.from(
  [
    '{"comment":"{"goal":"',
    '{"code":"OPERATION_DENIED","message":" is never allowed: it "step":{"kind":"refuse","approval":null},"rulings":[{"effect":"deny","rule":"',
    '"approvals":[{"id":"apr_","status":"APPROVED","action":"git.push","digests":{"targets":"sha256:","usesSpent":0,"accounts":[],"expiresAt":1,"grantedAt":1',
    '"voters":[{"caller":"key:","person":"","groups":[],"commented":false}],"comment":null,"result":null}],',
    '{"code":"APPROVAL_GRANTED","message":"Approval apr_ covers this. Run it once."}],"reference":"ses_","step":{"kind":"spend","approval":"apr_',
    '"approvals":[],"standingGrants":[],"retry":null,"history":{}},"verdict":{"outcome":"REQUIRE_APPROVAL","reasons":[{"code":"APPROVAL_REQUIRED","message":"',
    " needs approval: it uses the network. Repeat this call once a person has approved the request.",
    '"step":{"kind":"request","replaces":null,"terms":{"groups":[],"approvers":1,"comment":false,"selfApproval":false,"waitSeconds":86400,"validSeconds":86400,"maxUses":10,"otherAccounts":true,"standingSeconds":28800}},"rulings":[{"effect":"ask","rule":"default","part":0,"message":"',
    '"claim":{"project":"","sessionId":"ses_","receiptId":"rcp_","sessionlessReason":null},"receipt":{"agent":"',
    '"verdict":{"binding":"VERIFIED","reasons":[],"linksReceipt":true},"evidence":null}',
    '"provider":"openai","assurance":"VERIFIED","issuer":"https://"host":"claude-code","agent":"codex",/Users//home//.throughline',
    '{"input":{"now":1,"server":{"ports":[4000],"protectedPaths":["/"]},"principal":{"caller":"key:","account":{"provider":"anthropic","id":"","organization":null,"assurance":"ATTESTED","issuer":null}},',
    '"sessionId":"ses_","session":{"id":"ses_","project":"","agent":"","role":"developer","task":"","thread":"main","conversation":"main",',
    '"principal":{"account":{"assurance":"ATTESTED","id":"","issuer":null,"organization":null,"provider":"anthropic"},"caller":"key:',
    '"},"contract":{"goalDigest":null,"host":null,"tools":null,"workspace":"/"},"delegation":[],"closed":false},"resumed":null,"ancestors":[],',
    '"operation":{"action":"fs.write","targets":["/"],"params":{"edits":[{"old":"","new":"',
    '"operation":{"action":"fs.read","targets":["/"],"params":null,"snapshot":null},',
    '"operation":{"action":"shell.exec","targets":[],"params":{"command":"","cwd":"/"},"snapshot":null},',
    '"digests":{"operation":"sha256:","fingerprint":"sha256:',
    // The digests of no targets and of no snapshot.
    '","targets":"sha256:4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945',
    '","snapshot":"sha256:74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b"},',
    '"parts":[{"action":"fs.read","targets":["/"],"understood":true,"file":{"relative":"src/","tree":true}},',
    '{"action":"shell.exec","targets":[""],"understood":true,"command":["git","',
    '"]}],"approvalId":null,"freezes":[]},"verdict":{"outcome":"ALLOW","reasons":[{"code":"OPERATION_ALLOWED","message":"The policy allows this without an approval."}],',
    '"continuity":{"conversation":{"status":"NOT_APPLICABLE","reasons":[]},"authority":{"status":"NOT_APPLICABLE","reasons":[]},"principal":{"status":"NOT_APPLICABLE","reasons":[]},"attribution":{"status":"HOLDS","reasons":[]}},',
    '"reference":null,"step":{"kind":"allow"},"rulings":[{"effect":"allow","rule":"commands","part":1,"message":"It is an ordinary development command."},',
    '{"effect":"allow","rule":"workspace","part":0,"message":"It is in the workspace."}],"counters":{}},"justification":null,"redacted":false}',
  ].join(""),
);
