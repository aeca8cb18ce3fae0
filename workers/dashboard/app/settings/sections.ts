import { isAdmin, isMember, ownsInstall } from "../session/session.ts";
import { Agents } from "./access/agents.tsx";
import { Environments } from "./access/environments.tsx";
import { Keys } from "./access/keys.tsx";
import { Members } from "./access/members.tsx";
import { Password } from "./access/password.tsx";
import { SignInLink } from "./access/sign-in-link.tsx";
import { Workspaces } from "./access/workspaces.tsx";
import { AuditLog } from "./changes/audit-log.tsx";
import { ConfigReads } from "./changes/config-reads.tsx";
import { DeadLetters } from "./changes/dead-letters.tsx";
import { Declaration } from "./changes/declaration.tsx";
import { Webhooks } from "./changes/webhooks.tsx";
import { Deletions } from "./data/deletions.tsx";
import { IngestRules } from "./data/ingest-rules.tsx";
import { Sources } from "./data/sources.tsx";
import { Storage } from "./data/storage.tsx";
import { UsageAndCost } from "./data/usage.tsx";
import { Health } from "./install/health.tsx";
import { Backup } from "./moves/backup.tsx";
import { CopyIn } from "./moves/copy-in.tsx";
import { Migrations } from "./moves/migrations.tsx";

const anyone = () => true;

const GROUPS = {
  Access: [
    { section: "keys", title: "Keys", isFor: isAdmin, Content: Keys },
    { section: "agents", title: "Agents", isFor: isAdmin, Content: Agents },
    { section: "members", title: "Members", isFor: isAdmin, Content: Members },
    { section: "environments", title: "Environments", isFor: isAdmin, Content: Environments },
    { section: "workspaces", title: "Workspaces", isFor: ownsInstall, Content: Workspaces },
    { section: "sign-in-link", title: "Sign-in link", isFor: ownsInstall, Content: SignInLink },
    { section: "password", title: "Password", isFor: isMember, Content: Password },
  ],
  Data: [
    { section: "usage", title: "Usage and cost", isFor: anyone, Content: UsageAndCost },
    { section: "sources", title: "Sources", isFor: anyone, Content: Sources },
    { section: "rules", title: "Ingest rules", isFor: isAdmin, Content: IngestRules },
    { section: "storage", title: "Storage", isFor: anyone, Content: Storage },
    { section: "deletions", title: "Deletions", isFor: isAdmin, Content: Deletions },
    { section: "migrations", title: "Migrations", isFor: isAdmin, Content: Migrations },
    { section: "backup", title: "Backup", isFor: isAdmin, Content: Backup },
    { section: "copy-in", title: "Copy in", isFor: isAdmin, Content: CopyIn },
  ],
  Configuration: [
    { section: "audit", title: "Audit log", isFor: isAdmin, Content: AuditLog },
    { section: "webhooks", title: "Change webhooks", isFor: isAdmin, Content: Webhooks },
    { section: "dead-letters", title: "Dead letters", isFor: isAdmin, Content: DeadLetters },
    { section: "file", title: "Configuration file", isFor: isAdmin, Content: Declaration },
    { section: "config-reads", title: "Reads by tier", isFor: ownsInstall, Content: ConfigReads },
  ],
  Install: [{ section: "health", title: "Health", isFor: ownsInstall, Content: Health }],
};

export const SECTIONS = Object.entries(GROUPS).flatMap(([group, sections]) =>
  sections.map((section) => ({ group, ...section })),
);
