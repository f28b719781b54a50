// Why the gate answered as it did: the rules, the reasons and the four continuities.
import { Bot, CircleHelp } from "lucide-react";
import type { ReactNode } from "react";
import type { Continuity, Operation, Reason, Ruling } from "../api/fields.ts";
import { Badge, State } from "../ui/badge.tsx";
import { Card } from "../ui/layout.tsx";
import { Code, Prose, plural, Text } from "../ui/text.tsx";

const STRICTNESS: Record<Ruling["effect"], number> = { DENY: 0, ASK: 1, ALLOW: 2 };

type RulingsProps = { rulings: Ruling[]; parts: Operation["parts"] };

/** The strictest first. Where some rule asks or denies, those that allow are folded away. */
export function Rulings({ rulings, parts }: RulingsProps): ReactNode {
  const sorted = rulings.toSorted((a, b) => STRICTNESS[a.effect] - STRICTNESS[b.effect] || a.part - b.part);
  const strict = sorted.filter(({ effect }) => effect !== "ALLOW");
  const allowing = sorted.slice(strict.length);
  if (strict.length === 0) return <RulingList rulings={allowing} parts={parts} />;
  return (
    <>
      <RulingList rulings={strict} parts={parts} />
      {allowing.length > 0 && (
        <details>
          <summary>{plural(allowing.length, "other ruling allows", "other rulings allow")}</summary>
          <RulingList rulings={allowing} parts={parts} />
        </details>
      )}
    </>
  );
}

function RulingList({ rulings, parts }: RulingsProps): ReactNode {
  return (
    <ul className="items">
      {rulings.map(({ effect, rule, part: position, message }) => {
        const part = parts[position];
        return (
          <li key={`${position} ${rule} ${message}`}>
            <div className="row">
              <State of={effect} />
              <b>
                <Code>{rule}</Code>
              </b>
              {part && (
                <span className="muted">
                  on <Code>{[part.action, ...part.targets].join(" ")}</Code>
                </span>
              )}
              {part?.understood === false && (
                <Badge tone="warn" icon={CircleHelp}>
                  Not understood
                </Badge>
              )}
            </div>
            <Text>{message}</Text>
          </li>
        );
      })}
    </ul>
  );
}

export function Reasons({ reasons }: { reasons: Reason[] }): ReactNode {
  return (
    <ul className="items">
      {reasons.map(({ code, message }) => (
        <li key={`${code} ${message}`}>
          <span className="reason-code">
            <Code>{code}</Code>
          </span>
          <Text>{message}</Text>
        </li>
      ))}
    </ul>
  );
}

const QUESTIONS = [
  ["conversation", "Conversation", "Is it the same work context?"],
  ["authority", "Authority", "Does the approval still cover this?"],
  ["principal", "Principal", "Does the same principal execute?"],
  ["attribution", "Attribution", "Does it name a session of its own?"],
] as const;

export function Continuities({ continuity }: { continuity: Continuity }): ReactNode {
  return (
    <section className="continuities" aria-label="The four continuities">
      {QUESTIONS.map(([field, name, question]) => (
        <div key={field} className="card" data-status={continuity[field].status}>
          <div className="row between">
            <h2>{name}</h2>
            <State of={continuity[field].status} />
          </div>
          <p className="muted small">{question}</p>
          {continuity[field].reasons.length > 0 && <Reasons reasons={continuity[field].reasons} />}
        </div>
      ))}
    </section>
  );
}

export function Justification({ text }: { text: string | null }): ReactNode {
  if (text === null) return null;
  return (
    <Card title="The agent's own words" aside={<Badge icon={Bot}>Not checked</Badge>}>
      <blockquote>
        <Prose>{text}</Prose>
      </blockquote>
    </Card>
  );
}
