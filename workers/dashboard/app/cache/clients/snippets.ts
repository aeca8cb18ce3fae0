/** What a snippet has filled in. `host` is one of the zone's. */
interface Blanks {
  url: string;
  key: string;
  zone: string;
  host: string;
}

interface Client {
  title: string;
  about: string;
  paste(blanks: Blanks): string;
}

/** Each way for a program to purge, by the name that a receipt's `via` gives it. */
export const CLIENTS = {
  api: {
    title: "HTTP",
    about: "It answers with the receipt, once every region has confirmed.",
    paste: ({ url, key, zone }) => `curl ${url}/v1/zones/${zone}/purges -H "x-api-key: ${key}" \\
  -d '{"tags": ["post-1"]}'`,
  },
  cloudflare: {
    title: "Cloudflare SDK",
    about: "Code that purges Cloudflare needs only this address, key and zone.",
    paste: ({
      url,
      key,
      zone,
    }) => `const client = new Cloudflare({ baseURL: "${url}/client/v4", apiToken: "${key}" });
await client.cache.purge({ zone_id: "${zone}", tags: ["post-1"] });`,
  },
  fastly: {
    title: "Fastly client",
    about:
      "The npm client ignores basePath for purges. Without the line for buildUrl, it sends your key to Fastly.",
    paste: ({ url, key, zone }) => `const client = Fastly.ApiClient.instance;
const build = client.buildUrl.bind(client);
client.buildUrl = (path, params, reserved) => build(path, params, reserved, "${url}");
client.authenticate("${key}");
await new Fastly.PurgeApi().purgeTag({ service_id: "${zone}", surrogate_key: "post-1" });`,
  },
  edge: {
    title: "PURGE",
    about: "As for Varnish, sent to the site itself. Without Surrogate-Key, it purges its own URL.",
    paste: ({ key, host }) =>
      `curl -X PURGE https://${host}/ -H "x-api-key: ${key}" -H "Surrogate-Key: post-1"`,
  },
} satisfies Record<string, Client>;
