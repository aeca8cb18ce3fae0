import { useLocation, useNavigate, useParams } from "@tanstack/react-router";
import { DEFAULT_ENVIRONMENT, DEFAULT_WORKSPACE } from "#schemas/access";
import type { Environment } from "#schemas/environment";
import { SYSTEM_TENANT } from "#schemas/journal";
import { MAX_PAGE_ITEMS } from "#schemas/limits";
import type { Workspace } from "#schemas/workspace";
import type { Place } from "../api/client.ts";
import { useList } from "../api/hooks.ts";
import { ownsInstall, useIdentity } from "../session/session.ts";
import { Select } from "../ui/fields.tsx";

const parameters = { limit: String(MAX_PAGE_ITEMS) };
const OWN_IDS = /(?<!template)Id$/;

export function PlaceSwitcher() {
  const identity = useIdentity();
  const navigate = useNavigate();
  const { data: environments = [identity.environment] } = useList<Environment>("/v1/environments", {
    parameters,
  });
  const { data: workspaces = [] } = useList<Workspace>("/v1/workspaces", {
    parameters,
    enabled: ownsInstall(identity),
  });
  // An install with one team is spared the menu, and reaches Headland's own events from its health.
  const isShown = ({ id }: Workspace) => id !== SYSTEM_TENANT.workspace || id === identity.workspace.id;
  const hasChoice = workspaces.filter(isShown).length > 1;
  // An alert, a zone or a trace is of one environment, so its page gives way to its section's.
  const isOfOneThing = Object.keys(useParams({ strict: false })).some((name) => OWN_IDS.test(name));
  const section = `/${useLocation().pathname.split("/")[1]}`;
  const go = (place: Place) =>
    isOfOneThing
      ? navigate({ to: section, search: place })
      : navigate({ to: ".", search: (search) => ({ ...search, ...place, event: undefined }) });

  return (
    <div className="place-switcher">
      {hasChoice ? (
        <Select
          aria-label="Workspace"
          value={identity.workspace.id}
          options={workspaces.map(({ id, name }) => [id, name])}
          onChange={({ target }) =>
            go({ workspace: unless(DEFAULT_WORKSPACE, target.value), environment: undefined })
          }
        />
      ) : (
        identity.workspace.id !== DEFAULT_WORKSPACE && (
          <span className="muted clip">{identity.workspace.name}</span>
        )
      )}
      <Select
        aria-label="Environment"
        value={identity.environment.name}
        options={environments.map(({ name }) => [name, name])}
        onChange={({ target }) => go({ environment: unless(DEFAULT_ENVIRONMENT, target.value) })}
      />
    </div>
  );
}

const unless = (usual: string, value: string) => (value === usual ? undefined : value);
