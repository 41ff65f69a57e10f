// Builds the library for WebAssembly, with every engine and with two. CUNNING_PROFILE=dev is quicker for the first.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const [library, target] = [join(here, "../c"), "wasm32-unknown-unknown"];
const built = resolve(library, process.env.CARGO_TARGET_DIR ?? "target");

mkdirSync(join(here, "dist"), { recursive: true });
for (const [name, profile, features] of [
  ["charts-and-trees", "small", ["--no-default-features", "--features", "statechart,tree"]],
  ["cunning", process.env.CUNNING_PROFILE ?? "web", []],
]) {
  const flags = ["--locked", "--target", target, "--profile", profile, "--crate-type", "cdylib", ...features];
  const packing = ["-Cstrip=symbols", "-Clink-arg=--compress-relocations"];
  execFileSync("cargo", ["rustc", "--lib", ...flags, "--", ...packing], { cwd: library, stdio: "inherit" });
  copyFileSync(
    join(built, target, profile === "dev" ? "debug" : profile, "cunning.wasm"),
    join(here, `dist/${name}.wasm`),
  );
}
