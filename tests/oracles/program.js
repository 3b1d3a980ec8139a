import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "kansosen-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

// `cargo test` has built it.
export const program = process.env.KANSOSEN ?? join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug", "kansosen");

// So that none of the user's models or data are used.
process.env.KANSOSEN_MODELS = join(folder, "models");
process.env.KANSOSEN_DATA = join(folder, "data");

export const kansosen = (args, input = "") => JSON.parse(execFileSync(program, [...args, "--json"], { input, cwd: folder, maxBuffer: 1 << 26 }));

export function chromiumPath() {
  const places = process.env.PATH.split(delimiter).flatMap((place) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(place, name)));
  const found = process.env.CHROMIUM ?? places.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on PATH; install it, or set CHROMIUM");
  return found;
}
