//! Gives the shared library a name of its own, or a program would look for it by the path that it was linked with.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "android" | "freebsd") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcunning.so")
        }
        Ok("macos" | "ios") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libcunning.dylib")
        }
        // The limits on nesting are set for a usual stack, which is more than WebAssembly has at first.
        Ok("unknown") => println!("cargo::rustc-cdylib-link-arg=-zstack-size=4194304"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
