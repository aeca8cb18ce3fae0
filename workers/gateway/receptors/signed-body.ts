import { chunksOf, readWhole } from "#lib/formats/body/bytes";
import { isProbe, isSigned } from "#lib/formats/vercel/signature";
import { Problem } from "#lib/problem";
import { MAX_HELD_BODY_BYTES as LIMIT } from "#schemas/limits";
import { decompressed, readBody, readSentBody } from "../http/body.ts";
import { held } from "../http/held-bodies.ts";
import type { Intake } from "./identity.ts";

/** The whole body, decompressed. If the key has a Vercel secret, the body must be signed with it. */
export async function readSignedBody({ request, caller }: Intake): Promise<Buffer> {
  const secret = caller.grant?.vercelSecret;
  if (secret === undefined) return readBody(request, LIMIT);

  const sent = await readSentBody(request, LIMIT);
  const body = await readWhole(held(request, await decompressed(request, chunksOf(sent), LIMIT)));
  const signature = request.headers.get("x-vercel-signature");
  // Vercel does not say whether it signs a compressed body before or after.
  if (isProbe(body) || [sent, body].some((bytes) => isSigned(bytes, signature, secret))) return body;
  const fault = signature
    ? "does not match the body and the key's Vercel secret"
    : "is required with this key";
  throw new Problem(403, `x-vercel-signature: ${fault}`);
}
