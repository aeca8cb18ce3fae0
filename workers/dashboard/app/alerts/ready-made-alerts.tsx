import "./alerts.css";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { AlertTemplate, ShownAlert } from "#schemas/alert";
import type { Page } from "#schemas/common";
import { useChanges, useGet } from "../api/hooks.ts";
import { Badge } from "../ui/badge.tsx";
import { Failure, Loaded } from "../ui/status.tsx";
import { AlertLink } from "./alert-link.tsx";
import { ChannelChoices } from "./channels/channel-choices.tsx";
import { useAlerts, useChannels } from "./data.ts";
import { msIn } from "./rule.ts";

/** The alerts that Headland offers, each with a button that makes it. They tell the channels that are ticked. */
export function ReadyMadeAlerts() {
  const templates = useGet<Page<AlertTemplate>>("/v1/alert-templates");
  const [existing, listed] = [useAlerts(), useChannels()];
  const [alerts, known = []] = [existing.data, listed.data];
  const [ticked, setTicked] = useState<string[]>();
  // Nobody is paged unless that is asked for.
  const usual = known.filter(({ type }) => type !== "pagerduty").map(({ id }) => id);
  const channels = ticked ?? usual;
  const madeFrom = ({ alert }: AlertTemplate) => alerts?.find(({ name }) => name === alert.name);
  // An alert that was made before the channels are known would tell nobody.
  const reads = [templates, existing, listed];
  const { error = null, refetch = templates.refetch } = reads.find((read) => read.error) ?? {};

  return (
    <Loaded query={{ error, refetch, data: reads.every(({ data }) => data) ? templates.data : undefined }}>
      {({ items }) => (
        <>
          {known.length > 0 && !items.every(madeFrom) && (
            <ChannelChoices
              legend="Switch them on to tell"
              channels={known}
              value={channels}
              onChange={setTicked}
            />
          )}
          <ul className="alerts-offers">
            {items.map((template) => (
              <Offer key={template.id} template={template} made={madeFrom(template)} channels={channels} />
            ))}
          </ul>
        </>
      )}
    </Loaded>
  );
}

interface OfferProps {
  template: AlertTemplate;
  made: ShownAlert | undefined;
  channels: string[];
}

function Offer({ template: { alert }, made, channels }: OfferProps) {
  const { create, update } = useChanges("/v1/alerts");
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => (made ? update(made.id, { enabled: true }) : create({ ...alert, channels })),
  });
  return (
    <li>
      <strong>{made ? <AlertLink alert={made} /> : alert.name}</strong>
      <p className="muted">{alert.description}</p>
      {!made && msIn(alert.delay) > 0 && <small>It will wait {alert.delay} for late events.</small>}
      <Failure error={error} />
      {made?.enabled ? (
        <Badge tone="success">On</Badge>
      ) : (
        <button
          type="button"
          className="button small"
          aria-label={`Switch on ${alert.name}`}
          aria-disabled={isPending}
          onClick={() => isPending || mutate()}
        >
          Switch on
        </button>
      )}
    </li>
  );
}
