import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";

/** Read without checking the signature, which is why the account is only attested. */
export function claimsOf(token: string): JsonObject | undefined {
  try {
    const claims: Json = JSON.parse(Buffer.from(token.split(".")[1] ?? "", "base64url").toString());
    return isJsonObject(claims) ? claims : undefined;
  } catch {
    return undefined;
  }
}
