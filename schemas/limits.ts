// Every limit, with what happens beyond it.

import { DAY, HOUR, MINUTE } from "./time.ts";

const MIB = 1024 * 1024;

// --- The API, configuration and sign-in ---

/** Bytes in the JSON body of a route that is not a receptor. A larger one gets 413. */
export const MAX_JSON_BODY_BYTES = 4 * MIB;

/** Levels of objects and arrays in such a body. A deeper one gets 400. */
export const MAX_JSON_BODY_DEPTH = 32;

/** An MCP tool's result, which must fit an assistant's context. A longer one is an error that says to ask for less. */
export const MAX_TOOL_RESULT_CHARACTERS = 200_000;

/** Messages in one call to MCP, each of which may be one of a request's 32 Worker invocations. More get 400. */
export const MAX_MCP_BATCH = 20;

/** Items on one page of a list. A larger `limit` gets 400. */
export const MAX_PAGE_ITEMS = 1000;

/** Bytes of stored resources or change events on one page. A page that would pass them ends early, and its cursor goes on. */
export const MAX_PAGE_BYTES = 4 * MIB;

/** Characters in the name of a key, a zone or the like. A longer one gets 400. */
export const MAX_NAME_LENGTH = 100;

/** Shards in an environment. A query asks each of them, so asking for more gets 400. */
export const MAX_SHARDS = 64;

/** Bytes in one stored resource, as JSON. A larger one gets 413. */
export const MAX_RESOURCE_BYTES = 64 * 1024;

/** Resources of one kind in one environment, workspace or install. One more gets 409. */
export const MAX_RESOURCES = 2000;

/** Changes in one apply of a declaration, which is one D1 batch. More get a 413. */
export const MAX_DECLARED_CHANGES = 200;

/** Characters in a password. A shorter or longer one gets 400. */
export const PASSWORD_LENGTH = { min: 10, max: 200 };

/** Wrong passwords for one email address in a window. Further tries get 429 until the window ends. */
export const PASSWORD_TRIES = { count: 10, windowMs: 15 * MINUTE };

/** Workspaces whose password is tried when a sign-in names none. For a later one, it must be named. */
export const MAX_WORKSPACES_TRIED = 5;

/** How long a dashboard session, a sign-in link and an invitation last. After that they get 401 or 410. */
export const SESSION_MS = 30 * DAY;
export const SIGN_IN_LINK_MS = DAY;
export const INVITATION_MS = { usual: 7 * DAY, max: 30 * DAY };

/** Bytes of configuration that an isolate keeps for each kind. Past it, the less used entries go. */
export const HOT_CONFIG_BYTES = { keys: 16 * MIB, zones: 4 * MIB, environments: MIB };

/** The longest that a key is believed without being read again. If the stores are down, it then gets 503. */
export const CONFIG_MAX_AGE_MS = 60_000;

/** Names that an isolate remembers as unknown. Past it, the oldest is forgotten. */
export const MAX_REMEMBERED_MISSES = 10_000;

/** Seconds before the second and third try of a delivery. A change that a receiver fails thrice is a dead letter. */
export const RETRY_DELAYS_SECONDS = [3, 15];

/** Further tries of a delivery that fails inside Headland, which outlast a day's outage. Then it is a dead letter. */
export const OWN_RETRIES = { delaySeconds: 30, tries: 2880 };

/** How long a webhook has to answer. A slower answer is a failed try. */
export const WEBHOOK_TIMEOUT_MS = 10_000;

/** Shares of a daily quota: when to warn, and up to where errors are still taken. Past that, 429. */
export const QUOTA_SHARES = { warning: 0.8, errors: 1.1 };

// --- Sharing a gateway's isolate among workspaces ---

/** Bytes of events that have arrived and are not yet decoded. */
export const EVENT_LANES = {
  /** What a workspace begins on in one pass of the event loop. The rest waits. */
  aPass: 128 * 1024,
  /** A workspace with this much waiting gets 429, once it lags. */
  backlog: 8 * MIB,
  /** With this much waiting in all, a workspace that has at least an even share of it gets 429. */
  inAll: 32 * MIB,
};

/** The same for requests that read telemetry. */
export const QUERY_LANES = { aPass: 8, backlog: 100, inAll: 256 };

/** Milliseconds that a workspace's oldest work may have waited. Beyond them it lags. */
export const MAX_LANE_LAG_MS = 1000;

/** Milliseconds that work which was let in waits for its turn. Then it begins out of turn. */
export const MAX_LANE_WAIT_MS = 20_000;

// --- Receptors ---

/** Bytes in a body that is decoded as it arrives, before and after decompression. Beyond it, 413. */
export const MAX_STREAMED_BODY_BYTES = 256 * MIB;

/** Bytes in a body that is held whole (OTLP, Vercel, Sentry; deflate, brotli, zstd), before and after decompression. Beyond it, 413. */
export const MAX_HELD_BODY_BYTES = 24 * MIB;

/**
 * Bytes of bodies that a gateway's isolate holds at once, and the shares of them that one workspace and that all callers
 * without a key may have. A body that would pass one gets 429. Those of `uncountedBytes` or fewer always fit.
 */
export const HELD_BODIES = {
  bytes: 48 * MIB,
  ofWorkspace: { bytes: 36 * MIB, uncountedBytes: MIB },
  ofStrangers: { bytes: 8 * MIB, uncountedBytes: 128 * 1024 },
};

/** How long a body that counts among those may take over its next 128 KiB. Beyond it, 408. */
export const MAX_BODY_STALL_MS = 30_000;

/** Bytes in one event, as sent and once flattened. A larger one is rejected and the rest are kept. */
export const MAX_EVENT_BYTES = MIB;

/** Levels of objects and arrays in one event. A deeper one is rejected. */
export const MAX_EVENT_DEPTH = 32;

/** Fields in one event, once flattened. One with more is rejected. */
export const MAX_EVENT_FIELDS = 5000;

/** Characters in a field's flattened name. An event with a longer one is rejected. */
export const MAX_FIELD_NAME_LENGTH = 1024;

/** Milliseconds by which an event may be ahead of our clock. A later one is stored at its arrival, and says so. */
export const MAX_FUTURE_MS = DAY;

/**
 * Decoded bytes in a slice, which must fit one 2 MB row. The event that would pass it starts the next slice.
 * Changing this or the next limit moves the cuts, so a retry that spans the upgrade can lose or repeat events.
 */
export const MAX_SLICE_BYTES = MIB;

/** Distinct fields at which a slice is cut, since each costs memory however few events have it. */
export const MAX_SLICE_FIELDS = 4096;

/** Rejected records that a reply explains. Further ones are only counted. */
export const MAX_REPORTED_REJECTIONS = 100;

/** Characters in an `Idempotency-Key`, or in `dataset` or `service` in a query string. A longer one gets 400. */
export const MAX_INGEST_PARAMETER_LENGTH = 256;

/** Slices in one request, each a call to a shard. A body that decodes to more gets 413 after those are kept. */
export const MAX_SLICES = 2000;

/** Bytes and fields in an OTLP resource or scope, which each of its records repeats. Beyond either, they are rejected. */
export const MAX_OTLP_RESOURCE_BYTES = 256 * 1024;
export const MAX_OTLP_RESOURCE_FIELDS = 1000;

/** Milliseconds spent reading off the rest of a refused body. A slower sender may see a reset instead of the reply. */
export const MAX_DISCARD_MS = 2000;

/** Frames in a zstd body, each a call into the runtime. Beyond it, 400. */
export const MAX_ZSTD_FRAMES = 10_000;

/** Bytes of a Logpush upload, as sent, that are held to know a retry by its hash. A larger one is known by these and its length. */
export const MAX_LOGPUSH_HASHED_BYTES = 8 * MIB;

/** Bytes of a Firehose request's records that are held to know a retry. A larger one is known by these and its id. */
export const MAX_FIREHOSE_HASHED_BYTES = 8 * MIB;

/** Bytes in a Firehose record as sent, where AWS allows about 1.4 MB, and once inflated. A larger one is rejected. */
export const MAX_FIREHOSE_RECORD_BYTES = 2 * MIB;
export const MAX_FIREHOSE_RECORD_INFLATED_BYTES = 8 * MIB;

/** Bytes to which all of a Firehose request's records may inflate. Beyond it, 400, after those before are kept. */
export const MAX_FIREHOSE_INFLATED_BYTES = 1024 * MIB;

/** Bytes of a Firehose request that stand outside its records, of which AWS sends 10,000 at most. Beyond it, 400. */
export const MAX_FIREHOSE_OUTLINE_BYTES = 256 * 1024;

/** Items in a Sentry envelope. Beyond it, 400. */
export const MAX_SENTRY_ITEMS = 1000;

/** Bytes in a Sentry item that holds many spans or logs. A larger one is rejected. */
export const MAX_SENTRY_ITEM_BYTES = 4 * MIB;

/** Exceptions kept of a Sentry event, and frames of each. Older ones are left out, and the event says so. */
export const MAX_SENTRY_EXCEPTIONS = 20;
export const MAX_SENTRY_FRAMES = 250;

/** Bytes in a browser's report, which is the most that a closing page can send. Beyond it, 413. */
export const MAX_RUM_BODY_BYTES = 64 * 1024;

/** Errors that the browser script reports from one page. It sends no more until the next. */
export const MAX_RUM_ERRORS = 20;

// --- Rules, shares and statistics ---

/** Rules in an environment, each of which every batch is tested against. One more gets 409. */
export const MAX_RULES = 100;

/** Bytes in a rule, as JSON. An environment's rules are read as one value, so a larger one gets 413. */
export const MAX_RULE_BYTES = 8 * 1024;

/** Matches of a rule's pattern in one value, each a search of its own. The rest of the value is hidden whole. */
export const MAX_SCRUB_MATCHES = 100;

/** Bytes of rules that an isolate keeps. Past it, those of the less busy environments go. */
export const HOT_RULE_BYTES = 4 * MIB;

/** The part of a daily quota that is divided evenly among services, as the least that each is sure of. */
export const LEAST_RESERVED_SHARE = 0.2;

/** Services with a share of the daily quota of their own. Further ones count as one. */
export const MAX_METERED_SERVICES = 200;

/** Characters of a service's name that tell it from others in the quota. Names alike that far count as one. */
export const MAX_METERED_NAME_LENGTH = 128;

/** The finest interval of the sources' statistics, and how long they are kept. Older ones are deleted. */
export const SOURCE_STATISTICS = { periodMs: 5 * MINUTE, keptMs: 7 * DAY };

/** Reasons kept for a source, and characters in each. The least recent go, though their events stay counted. */
export const SOURCE_REASONS = { count: 25, length: 200 };

/** Characters in the lines of a stack trace that are joined into one event. The rest start another. */
export const MAX_JOINED_STACK_LENGTH = 64 * 1024;

// --- The event store ---

/** Bytes in a row of the log (Cloudflare allows 2 MB). A larger batch takes several; a larger event gets 413. */
export const MAX_LOG_ROW_BYTES = 1_900_000;

/** Milliseconds that a small batch may wait for others to share its row. Then it is committed as it is. */
export const MAX_COMMIT_WAIT_MS = 25;

/** The same for a batch that no sender is waiting for, such as the edge's. A sender's batch ends the wait sooner. */
export const MAX_UNHURRIED_WAIT_MS = 250;

/** Bytes of batches that wait for their commit, in all the shards of an isolate. More get 429. */
export const MAX_WAITING_BYTES = 16 * MIB;

/** Bytes in a shard's log that are not sealed yet, as when R2 is down. A batch past this gets 503. */
export const MAX_UNSEALED_BYTES = 256 * MIB;

/** Milliseconds that an event stays in the log. Then it is sealed, however few are with it. */
export const MAX_UNSEALED_MS = 60_000;

/** Rows of the log that go into one segment. With this many, the log is sealed. */
export const MAX_SEALED_LOG_ROWS = 2000;

/** Events in a segment, unless one batch has more. With this many, the log is sealed. */
export const MAX_SEGMENT_EVENTS = 65_000;

/** Bytes that a segment's events take in memory. With this many, the log is sealed. */
export const MAX_SEGMENT_BYTES = 14 * MIB;

/** Files that sealing makes of events from different days. Past this, neighbouring days share one. */
export const MAX_SEALED_DAYS = 32;

/** Columns in a segment. The fields with the fewest values share one more, and stay queryable. */
export const MAX_COLUMNS = 400;

/** Characters in the name of a column, so that a layout fits in a row. A longer field goes to the shared column. */
export const MAX_COLUMN_NAME_LENGTH = 256;

/** Milliseconds for which a batch's identity is remembered, at least. A later retry is stored again. */
export const IDENTITY_MEMORY_MS = DAY;

/** Shards of one isolate that seal, compact or erase at once. The others wait their turn. */
export const MAX_WORKING_SHARDS = 2;

/** Queries that the shards of one isolate run at once. The others wait their turn. */
export const MAX_RUNNING_QUERIES = 8;

/** Those of them that one shard may run, so that it leaves room for other environments. The others wait. */
export const MAX_SHARD_QUERIES = 4;

/** With this many queries waiting for one shard, or one that has waited this long, another gets 429. */
export const WAITING_QUERIES = { count: 256, ms: 30_000 };

/** Bytes that an isolate caches in all. Past it, the kinds that come first below give way. */
export const MAX_CACHED_BYTES = 64 * MIB;

/** Bytes that an isolate caches of each kind. What was used longest ago is dropped, and read again. */
export const CACHE_BYTES = {
  /** Numbers at eight bytes a row, as a scan takes them. */
  numbers: 32 * MIB,
  /** The log, and text that seldom repeats, so that one search does not push out all else. */
  bulk: 14 * MIB,
  /** Flags, and text and numbers that repeat, as codes of a byte or two. */
  codes: 46 * MIB,
  /** The layouts and Bloom filters of segments. */
  indexes: 20 * MIB,
  /** Bloom filters of batch identities, at two bytes for each. */
  identities: 8 * MIB,
};

/** Bytes in the criteria of a deletion, as JSON, which must fit a row. More get 413. */
export const MAX_DELETION_BYTES = 1_900_000;

/** Milliseconds that a request to seal or delete waits. Then it is answered as things stand, and the work goes on. */
export const MAX_STORAGE_WAIT_MS = 20_000;

// --- Other stores ---

/** Milliseconds that another store has to answer. It is told to stop a query sooner, at `MAX_SCAN_MS`. Then 504. */
export const STORE_TIMEOUT_MS = 75_000;

/** Distinct values of a field that are fetched for a test which a store cannot make itself. More get a 422. */
export const MAX_TESTED_VALUES = 10_000;

/** Rows that ClickHouse reads for `resolution: "auto"`. With more in the timeframe it takes a sample. */
export const CLICKHOUSE_ROW_BUDGET = 10_000_000;

/** What Cloudflare allows in Workers Analytics Engine. */
export const ANALYTICS_ENGINE = {
  /** Bytes in the blobs of a point. An event with more has its longest values cut, and says so. */
  blobBytes: 16_000,
  /** Fields that a migration may name for the doubles that we leave of a point's twenty. More get 400. */
  namedNumbers: 10,
  /** Points that one Worker invocation may write. More wait for the next. */
  pointsPerInvocation: 250,
  /** Days for which a point is kept. Older events are left out, and reported. */
  retentionDays: 90,
};

/** Rows of groups, points or bins that are fetched from Analytics Engine at once. More get a 422. */
export const MAX_ANALYTICS_ROWS = 60_000;

// --- Queries ---

/** Members of one list of filters. More get a 400. */
export const MAX_FILTERS = 100;

/** Filters in a whole query, nested ones and those of calculations included. More get a 400. */
export const MAX_FILTERS_IN_ALL = 500;

/** Groups of filters inside one another. Deeper ones get a 400. */
export const MAX_FILTER_DEPTH = 8;

/** Values in one `in` or `not_in`. More get a 400. */
export const MAX_FILTER_VALUES = 1000;

/** Characters in a needle, a regular expression, a formula or a field's name. More get a 400. */
export const MAX_PATTERN_LENGTH = 1000;

/** Instructions in a compiled regular expression, which bound its work for each character. More get a 400. */
export const MAX_REGEX_INSTRUCTIONS = 2000;

/** Characters in the text form of a search. More get a 400. */
export const MAX_SEARCH_LENGTH = 4000;

/** Calculations in a query, and likewise its formulas and its havings. More get a 400. */
export const MAX_CALCULATIONS = 32;

/** Fields to group by. More get a 400. */
export const MAX_GROUP_BYS = 8;

/** The highest `limit` on rows of calculations. A higher one gets a 400; `totalGroups` counts the rest. */
export const MAX_ROWS = 10_000;

/** Points in a series: buckets times rows. More get a 400 that asks for a longer interval or a lower limit. */
export const MAX_POINTS = 50_000;

/** Bytes of groups and sketches that one query may hold. Beyond them it gets a 422, never a partial answer. */
export const MAX_AGGREGATION_BYTES = 24 * 2 ** 20;

/** Bytes that the heavy aggregations in an isolate hold between them. Beyond them all but the oldest wait. */
export const SHARED_AGGREGATION_BYTES = 8 * 2 ** 20;

/** Bytes, roughly, of the rows and points in one reply. More get a 400 that asks for a lower limit. */
export const MAX_RESULT_BYTES = 16 * 2 ** 20;

/** Characters of events in one page. A page that would pass them ends early, and its cursor goes on. */
export const MAX_PAGE_CHARACTERS = 4 * 2 ** 20;

/** Spans and logs given for one trace. A longer trace gives its earliest and is marked `truncated`. */
export const MAX_TRACE_EVENTS = 20_000;

/** Characters of one trace, after which it is cut short in the same way. */
export const MAX_TRACE_CHARACTERS = 8 * 2 ** 20;

/** Rows that a shard reads for `resolution: "auto"`. With more in the timeframe it takes a sampled copy. */
export const AUTO_ROW_BUDGET = 1_500_000;

/** The coarsest sampled copy keeps one event in this many. A coarser `resolution` gets a 400. */
export const MAX_SAMPLE_INTERVAL = 1_000_000;

/** Milliseconds that a shard spends on one scan. Beyond them the query gets a 504. */
export const MAX_SCAN_MS = 60_000;

/** Spans joined for the edges of a service map. With more, whole traces are sampled and the interval stated. */
export const MAX_MAP_SPANS = 20_000;

/** The dashboard's service map draws the busiest this many, and says so. Its table has them all. */
export const MAX_DRAWN_ON_MAP = { services: 60, calls: 150 };

/** Events examined on each side of an explanation. With more, they are sampled and the interval stated. */
export const MAX_EXPLAINED_EVENTS = 2000;

/** Characters of the events on each side of an explanation. Where they have more, fewer are examined. */
export const MAX_EXPLAINED_CHARACTERS = 2 * 2 ** 20;

/** Characters of a value that an explanation looks at. Longer values are told apart by this much of them. */
export const MAX_SAMPLED_TEXT = 256;

/** Live tails open on one environment. Another gets a 429. */
export const MAX_TAILS = 20;

/** Milliseconds for which a live tail trusts a check of its key or member. The next message brings another. */
export const TAIL_RECHECK_MS = 2000;

/** Milliseconds that a live tail stays open. Then its client must connect, and be admitted, again. */
export const MAX_TAIL_MS = 5 * MINUTE;

/** Events a second that a live tail gets from each shard. More are counted in `skipped`. */
export const MAX_TAIL_RATE = 1000;

/** Characters of events in one message of a live tail. Older events beyond them are counted in `skipped`. */
export const MAX_TAIL_CHARACTERS = 2 ** 20;

// --- Metrics ---

/** Buckets or quantiles in one data point. One with more is rejected. */
export const MAX_METRIC_BUCKETS = 4096;

/** Points that one query reads, or one hour of one metric's trend. A query gets a 422; a trend gets a gap. */
export const MAX_METRIC_POINTS = 1_000_000;

/** Bytes of series, groups and buckets held for the same. Beyond them, the same: never a partial answer. */
export const MAX_METRIC_BYTES = 32 * MIB;

/** How far before a timeframe a running total's previous point is sought. With none, its first is a baseline. */
export const MAX_METRIC_LOOKBACK_MS = 6 * HOUR;

/** The age up to which a running total with no previous point counts from zero. An older one is a baseline. */
export const MAX_NEW_SERIES_AGE_MS = HOUR;

/** Days for which hourly trends are kept, whatever the environment's retention. Then they are deleted. */
export const TREND_RETENTION_DAYS = 400;

/** Metrics with a trend in one hour. Those with the last names get a gap, of which queries warn. */
export const MAX_TREND_METRICS = 2000;

/** Series with a trend of their own in one UTC day. Further ones share their metric's overflow series. */
export const MAX_TREND_SERIES = 20_000;

/** The same for one metric, whose day must fit a 2 MB row. */
export const MAX_TREND_SERIES_A_METRIC = 2000;

/** The attributes of those series, as JSON and then compressed. Further series overflow in the same way. */
export const MAX_TREND_LABEL_CHARACTERS = 4 * MIB;
export const MAX_TREND_LABEL_BYTES = 400_000;

// --- Followers of a shard's log ---

/** Bytes of the log in one stretch, unless one row has more. The rest goes in the next. */
export const MAX_STRETCH_BYTES = 4 * MIB;

/** Events in one stretch, which bounds a follower's memory and time when each is short and unlike the others. */
export const MAX_STRETCH_EVENTS = 25_000;

/** Milliseconds that a follower has for a stretch. Then it has failed, and the stretch comes again. */
export const MAX_FOLLOW_MS = 30_000;

/** Tries at a single event while its follower is up, which take two minutes. Then it is skipped, and counted as such. */
export const MAX_FOLLOW_TRIES = 8;

/** Bytes of sealed log that are kept for a follower. Past this it skips the oldest, which are counted as such. */
export const MAX_UNFOLLOWED_BYTES = 512 * MIB;

// --- Patterns ---

/** Characters of a message that its pattern is found from. Messages alike that far have the same pattern. */
export const MAX_SHAPED_LENGTH = 4096;

/** Words and characters in a template. The rest of a message is left out in the same way. */
export const MAX_SHAPE_WORDS = 64;
export const MAX_SHAPE_LENGTH = 500;

/**
 * Patterns in an environment, and those of one service that have the same punctuation and number of words. Beyond
 * either, the rarest give way to some of the newcomers, and the events of the rest are counted as overflow.
 */
export const MAX_PATTERNS = 5000;
export const MAX_SIBLING_PATTERNS = 500;

/** Ids that a pattern keeps of those merged into it. The newest of any more get 404. */
export const MAX_FORMER_PATTERN_IDS = 200;

/** Characters of a service or a release that patterns tell it by. Names alike that far count as one. */
export const MAX_PATTERN_LABEL_LENGTH = 200;

/** Releases, over all services, that patterns can be new since. The oldest is then forgotten. */
export const MAX_PATTERN_RELEASES = 1000;

/** Points in the series of one page of patterns. More get a 400. */
export const MAX_PATTERN_POINTS = 100_000;

// --- Issues ---

/** Issues that one service may open in an hour of the clock. Further kinds of error count in the overflow issue. */
export const MAX_NEW_ISSUES_AN_HOUR = 500;

/** Issues of one service that get a notice of their own in an hour. Further ones share a storm's notice. */
export const MAX_ISSUE_NOTICES_AN_HOUR = 25;

/** How long a storm's notice waits for more issues, and the least time between two such notices. */
export const STORM_NOTICE_DELAY_MS = MINUTE;
export const STORM_NOTICE_GAP_MS = 15 * MINUTE;

/** Issues in an environment, merged ones included. Further kinds of error count in the overflow issue. */
export const MAX_ISSUES = 10_000;

/** An issue that has had no event and no triage for this long is forgotten. */
export const ISSUE_IDLE_MS = 90 * DAY;

/** Issues that one may have merged into it, and that one call may change. More get 409 and 400. */
export const MAX_MERGED_ISSUES = 100;
export const MAX_BULK_ISSUES = 100;

/** Combinations of service, release and environment that an issue lists. Those seen longest ago are left out. */
export const MAX_ISSUE_SIGHTINGS = 50;

/** Hours with events in an issue's history, and entries in its activity. The oldest are left out. */
export const MAX_ISSUE_HOURS = 720;
export const MAX_ISSUE_ACTIVITY = 100;

/** Samples of an issue: its first event and its latest ones. */
export const MAX_ISSUE_SAMPLES = 10;

/** Characters of an issue's title, and of a service, release or environment in it. The rest is cut. */
export const MAX_ISSUE_TEXT_LENGTH = 250;

/** Errors with one request or trace id are one crash if their times are this close, and notify once. */
export const SAME_CRASH_MS = 15 * MINUTE;

/** How long a crash that has notified is remembered. A report that comes later than this notifies again. */
export const CRASH_MEMORY_MS = 24 * HOUR;

/** Frames read from each error of a stack's text, and errors read from its chain of causes. Older ones are left out. */
export const MAX_PARSED_FRAMES = 100;
export const MAX_PARSED_CAUSES = 20;

/** Grouping rules in an environment. One more gets 409. Each may take `MAX_RULE_BYTES`. */
export const MAX_GROUPING_RULES = 100;

// --- Alerts ---

/**
 * Groups that one alert follows. With more, a threshold is judged on the worst of them and the alert has a
 * warning; any other condition is in error.
 */
export const MAX_ALERT_GROUPS = 500;

/** Characters kept of a group's values, all told. Longer ones are shown cut, and still told apart. */
export const MAX_ALERT_GROUP_LENGTH = 512;

/** Groups of one alert that are announced one by one at a time. The rest share one notification. */
export const MAX_ALERT_INCIDENTS = 10;

/** How often at most that shared notification is sent again for groups that have joined it. */
export const ALERT_CROWD_GROWS_MS = 5 * MINUTE;

/** What a new anomaly alert spends on reading its past. It learns the rest as it goes. */
export const ALERT_RECALL = { shardCalls: 8000, ms: 20_000 };

/** Channels of one alert. More get a 400. */
export const MAX_ALERT_CHANNELS = 20;

/** The evaluations that an anomaly may be measured against. More get a 400. */
export const MAX_ANOMALY_EVALUATIONS = 120;

/** Changes of state kept for one alert. The oldest is dropped for each new one. */
export const MAX_ALERT_HISTORY = 5000;

/** The shortest `every`, and the longest of any span in an alert. Beyond them, a 400. */
export const ALERT_SPANS = { shortestEveryMs: 1000, longestMs: 31 * DAY };

/** How long one evaluation may take. After that it has failed. */
export const ALERT_EVALUATION_MS = 70_000;

/**
 * A backtest with more evaluations, or calls to shards, takes wider steps. It leaves out further series and
 * firings with a warning, and gets a 400 once its time is up.
 */
export const BACKTEST = { evaluations: 1440, shardCalls: 9000, series: 100, firings: 1000, ms: 60_000 };

/** How long a mute that has ended is kept. It is then deleted when another is made. */
export const ENDED_MUTE_KEPT_MS = 7 * DAY;

/** The datasets of one source whose lag is known in a period, and the characters kept of their names. */
export const LAG_DATASETS = { count: 20, nameLength: 100 };

// --- Dashboards ---

/** What one dashboard may hold. Its bytes are those of its JSON. More gets a 400. */
export const DASHBOARD = { panels: 60, variables: 10, descriptionLength: 2000, bytes: 128 * 1024 };

/** A panel's width in columns, and its height in rows. A size beyond these gets a 400. */
export const PANEL_GRID = { columns: 12, narrowest: 2, tallest: 6 };

// --- Notifications and source maps ---

/** Seconds before each further try of a notice to a channel that is down, about eight hours in all. Then it is a dead letter. */
export const CHANNEL_RETRY_DELAYS_SECONDS = [1, 2, 4, 8, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14_400];

/** A notice this old is not retried, so that those waiting in turn for a dead receiver cannot pile up. */
export const STALE_DELIVERY_MS = DAY;

/** A longer `Retry-After` is taken for this. */
export const MAX_RETRY_AFTER_SECONDS = 6 * 3600;

/** The notices kept for an environment, and the deliveries logged for a channel. Older ones are forgotten. */
export const NOTIFICATION_LOG_ROWS = 1000;

/** What a message holds of a notice, so that it fits every service. The rest is cut, and an ellipsis says so. */
export const MESSAGE_LIMITS = { title: 250, facts: 10, label: 40, value: 300 };

/** The longest link that Slack and Discord both take. They get a longer one without its search. */
export const MAX_CHAT_LINK_LENGTH = 2000;

/** A body template with more is refused. */
export const MAX_TEMPLATE_PLACEHOLDERS = 50;

/** A larger source map, as sent or decompressed, is refused. */
export const MAX_SOURCE_MAP_BYTES = 96 * MIB;

/** Each of a map's other members, such as `names`, and a bundle's manifest are held whole. A larger one is refused. */
export const MAX_MAP_MEMBER_BYTES = 4 * MIB;

/** A map with more sources, in all its sections, is refused. */
export const MAX_MAP_SOURCES = 30_000;

/** The text of a larger source is left out and counted. Its frames are mapped, but have no lines. */
export const MAX_SOURCE_TEXT_BYTES = 2 * MIB;

/** What sentry-cli is told to cut a bundle into, and how many such chunks a bundle may have. */
export const BUNDLE_CHUNKS = { bytes: 4 * MIB, each: 64 };

/** Chunks in one form, each of which is one of a request's 32 Worker invocations. More get 400. */
export const MAX_CHUNKS_A_FORM = 16;

/** A bundle with more maps, or more bytes of them, is refused. */
export const MAX_BUNDLE = { maps: 5000, bytes: 1024 * MIB };

/** With this much stored for an environment, compressed, an upload is refused. */
export const MAX_STORED_MAP_BYTES = 20 * 1024 * MIB;

/** With this many chunks waiting to be assembled, another is refused. */
export const MAX_WAITING_CHUNKS = 500;

/** What an upload has left unfinished for this long is removed by the next upload or deletion. */
export const ABANDONED_UPLOAD_MS = HOUR;

/** The distinct places that are mapped in one batch of events. Further frames stay as they were sent. */
export const MAX_MAPPED_PLACES = 2000;

/** The lines kept on each side of a frame's own, and the characters of each. */
export const SOURCE_CONTEXT = { lines: 5, length: 200 };

/** An isolate's memory for parts of maps, for frames that it has mapped, and for which map covers which script. */
export const SOURCE_MAP_CACHE_BYTES = { pieces: 8 * MIB, frames: 2 * MIB, scripts: MIB };

// --- The cache ---

/** Hosts in a zone. More get 400. */
export const MAX_ZONE_HOSTS = 100;

/** Origins in a zone. More get 400. */
export const MAX_ZONE_ORIGINS = 8;

/** Cache nodes that a zone has in each region. Every purge visits each of them, so more get 400. */
export const MAX_ZONE_SHARDS = 64;

/** The longest lease on a hot response, however loaded its node is. A longer `leaseMs` gets 400. */
export const MAX_LEASE_MS = 1000;

/** Leases a second that a node grants at the zone's `leaseMs`. Beyond it they lengthen in proportion. */
export const LEASES_A_SECOND = 250;

/** Bytes of hot responses in one isolate. Beyond it the least recently used are dropped. */
export const MAX_HOT_BYTES = 16 * MIB;

/** Bytes of recently read entries that the nodes of one isolate keep parsed. Others are read from SQLite. */
export const MAX_NODE_MEMORY_BYTES = 16 * MIB;

/** Bytes in a body that is kept in its node. A larger one goes to R2, and is never held under a lease. */
export const MAX_INLINE_BODY_BYTES = 128 * 1024;

/** How long a storable response of unknown length is held back in case it is short. After that it streams. */
export const HOLD_RESPONSE_MS = 500;

/** Bytes in a stored body. A larger one is passed on and not stored. */
export const MAX_STORED_BODY_BYTES = 512 * MIB;

/** Bytes that one isolate holds for bodies on their way to R2. Beyond it a body is passed on, not stored. */
export const MAX_RECORDING_BYTES = 48 * MIB;

/** Bytes of those bodies that one isolate holds for slow visitors. Beyond it a body moves at its visitor's pace. */
export const MAX_BACKLOG_BYTES = 16 * MIB;

/** How long a visitor who takes nothing may hold up the recording of a body. After that it is not stored. */
export const VISITOR_STALL_MS = 5000;

/** Stored variants of one URL. Beyond it the oldest is dropped. */
export const MAX_VARIANTS = 64;

/** Tags on one response. With more it is not stored, since a purge could miss it. */
export const MAX_TAGS = 1000;

/** Characters in a tag. A response with a longer one is not stored, and a purge with one gets 400. */
export const MAX_TAG_LENGTH = 1024;

/** URLs, tags, hosts and prefixes in one purge. More get 400. */
export const MAX_PURGE_ITEMS = 10_000;

/** Bytes in those items as JSON, which must fit a Durable Object's row. More get 413. */
export const MAX_PURGE_BYTES = 1_900_000;

/** How long a purge call waits for every region. After that it answers 202, and the purge goes on. */
export const PURGE_WAIT_MS = 5000;

/** How long a receipt is kept. After that it gets 404. */
export const RECEIPT_RETENTION_MS = 30 * DAY;

/** How long a node has to acknowledge a request. After that the edge goes to the origin. */
export const NODE_TIMEOUT_MS = 2000;

/** How long a fill may go without a word to its node. After that its response is not stored. */
export const FILL_SILENCE_MS = 5 * 60 * 1000;

/** How long requests wait for a large body that another is fetching. After that they fetch their own. */
export const LARGE_FILL_WAIT_MS = 5000;

/** Request events that one isolate has on their way to the processor. More are counted as lost. */
export const MAX_UNSENT_EDGE_EVENTS = 20_000;

/** Bytes in a node's database, well short of Cloudflare's 10 GB. Beyond it entries go, whatever the zone's budgets. */
export const MAX_NODE_DATABASE_BYTES = 9_000_000_000;

/** How long a shield waits for purges that the region which asks it already has. After that it is bypassed. */
export const SHIELD_CATCH_UP_MS = 250;

/** How long a shield has to acknowledge a request. After that the edge goes to the origin. */
export const SHIELD_TIMEOUT_MS = 1500;

/** How long a node's misses go straight to the origin once its shield has failed to answer. */
export const SHIELD_REST_MS = 5000;

/** Batches of purged URLs that a node remembers for the inspect call. Beyond it the oldest is forgotten. */
export const MAX_REMEMBERED_REMOVALS = 1000;

/** Requests whose lookups share one call to a node. More begin another call. */
export const MAX_LOOKUPS_A_CALL = 32;

/** Bytes of purges that a node keeps to check its open fills against. A fill that more have overtaken is not stored. */
export const MAX_OVERTAKING_BYTES = 16 * MIB;

/** Rules in a zone. Every request is tried against each, so more get 400. */
export const MAX_ZONE_RULES = 50;

/** Characters in a zone's rules as JSON, which travel in queue messages. More get 400. */
export const MAX_ZONE_RULE_CHARACTERS = 16_000;

/** Patterns or names in one list of a rule. More get 400. */
export const MAX_RULE_PATTERNS = 50;

/** Characters in one of them. A longer one gets 400. */
export const MAX_RULE_PATTERN_LENGTH = 256;

/** Seconds in a lifetime or a stale window that a rule gives: a year. More get 400. */
export const MAX_RULE_SECONDS = 365 * 24 * 60 * 60;

/** Bytes of an upload that are kept in case it must be sent again. A longer upload is sent once only. */
export const MAX_REPLAY_BYTES = 64 * 1024;

/** How long an origin that failed is tried last, and a node that stayed silent is barely waited for. */
export const SUSPECT_MS = 10_000;

/** How long a request waits for such a node, or a range for another's fill, before it also tries the origin. */
export const SHORT_WAIT_MS = 250;

/** Requests of one isolate that wait for a turn at one origin. More get 503. */
export const MAX_ORIGIN_QUEUE = 1000;

/** How far into a body a missed range may begin and still be cut from the whole. Beyond it the origin cuts it. */
export const MAX_RANGE_SKIP_BYTES = 1024 * 1024;

/** How often one isolate makes a purge of the groups that a zone's origin invalidates. Those between wait for the next. */
export const GROUP_PURGE_INTERVAL_MS = 5000;

// --- Purge relays ---

/** How long a relay has to take a purge, beyond the wait for its receipt. After that the next nearest is asked. */
export const RELAY_TIMEOUT_MS = 3000;

/**
 * Purges in a relay's log, which holds those that someone has yet to confirm. Beyond it the oldest are folded
 * into one purge of everything, for whoever missed them.
 */
export const MAX_LOGGED_PURGES = 10_000;

/** One call between relays, or to a node, ends at this many purges or characters. The rest go in the next. */
export const MAX_DELIVERY = { purges: 256, characters: 2_000_000 };

/** How long a region counts as in touch after hearing from most others. Then `whenIsolated` applies. */
export const CONTACT_MS = 5000;

// --- Purge history, purge hooks and releases ---

/** What one call reads of a region's past purges. A search then ends its page early, with a cursor. */
export const MAX_HISTORY_READ = { purges: 10_000, items: 200_000 };

/** Characters of a purge's items that its history and its event show. The rest are counted, and searched. */
export const MAX_SHOWN_PURGE_CHARACTERS = 4000;

/** Templates of each kind in a purge hook. More get 400. */
export const MAX_HOOK_TEMPLATES = 50;

/** How deeply a webhook's payload may be nested, with room for a CMS's rich text. A deeper one gets 400. */
export const MAX_HOOK_PAYLOAD_DEPTH = 200;

/** How far the time in a webhook's signature may be from ours. Beyond it the delivery gets 401. */
export const MAX_SIGNATURE_AGE_MS = 15 * MINUTE;

/** Characters in a release's version or service. Longer ones get 400, and in events make no marker. */
export const MAX_RELEASE_LENGTH = 200;

/** Releases that get a marker from their first sight in 24 hours. Others get theirs when seen again later. */
export const MAX_DAILY_SIGHTINGS = { environment: 200, service: 50 };

/** The span on each side of a release that is compared. A longer one gets 400. */
export const MAX_COMPARISON_WINDOW_MS = 7 * DAY;

/** Buckets in one series that is searched for change points. Several share the square of this. More get 400. */
export const MAX_CHANGE_POINT_BUCKETS = 1500;

/** Change points in one series. The strongest are given, and the series says that there may be more. */
export const MAX_CHANGE_POINTS = 10;

/** Change events in one call to take them in. More get 400. */
export const MAX_INBOUND_CHANGES = 100;

/** Things in each call of a mirror, an export or an import. Issues are woken ten a second, so more would be slow. */
export const CHANGES_A_CALL = 25;

/** How far ahead of our clock a change event may be. A later one is refused, since it would outdate all that follow. */
export const MAX_CHANGE_LEAD_MS = 5 * MINUTE;

/** Installs whose counts a copied issue may hold, and the JSON of its state and activity. A larger copy is refused. */
export const MAX_ISSUE_COPY_ORIGINS = 20;
export const MAX_ISSUE_STATE_CHARACTERS = 500_000;

// --- Migrations ---

/** Migrations that feed their targets at once, in one environment. Another gets 409. */
export const MAX_ACTIVE_MIGRATIONS = 8;

/** Headers that are sent to an OTLP target. More get 400. */
export const MAX_OTLP_TARGET_HEADERS = 20;

/** One step of a migration carries this much of one shard at most. The rest goes in the next. */
export const MAX_PIECE = { events: 16_384, bytes: 2 * MIB };

/** What an isolate keeps of the segments that pieces are cut from. Beyond it they are decoded again. */
export const MAX_PIECE_CACHE_BYTES = 16 * MIB;

/** A body of copied events, both as sent and decompressed. A larger one gets 413. */
export const MAX_COPY_BODY_BYTES = 8 * MIB;

/** How long a target may take over one request. Then the step fails, and is tried again. */
export const TARGET_TIMEOUT_MS = 25_000;

/** ClickHouse may yet store a write that timed out, so each erasure is repeated after this. A later write survives it. */
export const MAX_LATE_WRITE_MS = 10 * MINUTE;

/** A migration whose oldest unsent event has waited longer than this is not `in-sync`. */
export const MAX_IN_SYNC_LAG_MS = 5000;

/** How long comparing waits for steps under way, and finishing for the backlog. Then they get 409. */
export const MAX_MIGRATION_WAIT_MS = 20_000;

/** How long a store that is down is tried for the deletion of a copy that was given up. Then the copy stays. */
export const MAX_MIGRATION_CLEANUP_MS = DAY;

/** Differences that a comparison lists, and reasons for losses that a migration tells apart. The rest are counted. */
export const MAX_MIGRATION_DETAILS = 20;

/** Runs of 65,536 neighbouring ids that one body of copies may touch, since each is a row. More get 413. */
export const MAX_COPY_PAGES = 1024;

/** A backup's file of events, as sent and once it is unpacked. An export writes none near it, and a larger one gets 413. */
export const MAX_BACKUP_FILE_BYTES = 16 * MIB;

/** How long an environment may keep its events. More gets 400. */
export const MAX_RETENTION_DAYS = 3650;

/** A longer name for an install on Cloudflare is refused: with a suffix, it must fit in 63 characters. */
export const MAX_INSTALL_NAME_LENGTH = 40;

/** `headland destroy` leaves a fuller bucket for R2 to empty, since Cloudflare's API takes 1,200 calls in 5 minutes. */
export const MAX_OBJECTS_DELETED_SINGLY = 300;

/** How often an isolate hands over what it has noted of Headland's own troubles, and how often that is stored. */
export const JOURNAL_EVERY_MS = 5000;

/** Kinds of trouble that are told apart in that time, with as many again for errors. The rest are counted as lost. */
export const MAX_JOURNAL_SUBJECTS = 100;

/** How long the storing of Headland's own events is tried. Then they are counted as lost. */
export const JOURNAL_PATIENCE_MS = 3_600_000;

/** Work that is overdue by more than this is noted in the system dataset. */
export const LAG_NOTED_MS = 30_000;

/** The time between heartbeats. One outside these gets 400. */
export const HEARTBEAT_SPANS = { shortestMs: 1000, longestMs: DAY };

/** How long a health check waits for a store or an object. One that takes longer is not healthy. */
export const HEALTH_PROBE_MS = 4000;

/** Shards, alerts and purge relays that one health check asks, of each. Of more, it draws that many at random. */
export const MAX_HEALTH_OBJECTS = 64;

/** Problems that a health check lists for one part. The rest are counted. */
export const MAX_HEALTH_PROBLEMS = 10;

/** How far overdue a seal, a follower, a message, an evaluation or a purge may be. Beyond it, its part is not healthy. */
export const MAX_LAG_MS = 120_000;

/** A disk is not healthy once it has less free than both of these. */
export const LOW_DISK = { bytes: 1024 * MIB, share: 0.1 };
