import { printParseErrorCode, visit } from "jsonc-parser";
import { MAX_JSON_BODY_BYTES } from "#schemas/limits";
import { formatBytes } from "../format/numbers.ts";

const STRICT = { disallowComments: true, allowTrailingComma: false };

/** Reads JSON that a person wrote or edited. A browser's own message seldom says where the mistake is. */
export function readJson(text: string, subject: string): unknown {
  visit(
    text,
    {
      onError(code, _offset, _length, line, column) {
        const fault = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase();
        throw new Error(`${subject} is not JSON: ${fault} at line ${line + 1}, column ${column + 1}.`);
      },
    },
    STRICT,
  );
  return JSON.parse(text);
}

export function checkSize({ name, size }: File, mostBytes: number): void {
  if (size > mostBytes)
    throw new Error(`${name} has ${formatBytes(size)}, and ${formatBytes(mostBytes)} is the most.`);
}

export async function readJsonFile(file: File): Promise<unknown> {
  checkSize(file, MAX_JSON_BODY_BYTES);
  const text = await textOf(file);
  const garbled = text.split("\n").findIndex((line) => line.includes("\ufffd"));
  if (garbled >= 0) throw new Error(`${file.name} is not UTF-8 at line ${garbled + 1}. Save it as UTF-8.`);

  return readJson(text, file.name);
}

/** Unlike `file.text()`, this heeds the byte order mark of UTF-16, which PowerShell writes. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}
